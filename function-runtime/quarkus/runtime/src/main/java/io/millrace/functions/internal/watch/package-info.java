/** Metrics and traces. Each class here becomes a bean only if the app has the extension that it reports to. */
@NullMarked
package io.millrace.functions.internal.watch;

import org.jspecify.annotations.NullMarked;
