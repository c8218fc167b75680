/** Serves the console. Start at {@link io.millrace.console.internal.ConsolePages}. */
@NullMarked
package io.millrace.console.internal;

import org.jspecify.annotations.NullMarked;
