/** The values that functions keep, as objects and as JSON. Start at {@link io.millrace.state.internal.values.StateType}. */
@NullMarked
package io.millrace.state.internal.values;

import org.jspecify.annotations.NullMarked;
