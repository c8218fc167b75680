/** One function on one host. Start at {@link io.millrace.host.internal.function.FunctionRunner}. */
@NullMarked
package io.millrace.host.internal.function;

import org.jspecify.annotations.NullMarked;
