/** An Azure Functions app's configuration. Start at {@link io.millrace.appsettings.internal.FunctionApp}. */
@NullMarked
package io.millrace.appsettings.internal;

import org.jspecify.annotations.NullMarked;
