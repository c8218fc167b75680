/** Runs an app's functions on a host, for as long as the app lives. Start at {@link io.millrace.functions.internal.app.AppHost}. */
@NullMarked
package io.millrace.functions.internal.app;

import org.jspecify.annotations.NullMarked;
