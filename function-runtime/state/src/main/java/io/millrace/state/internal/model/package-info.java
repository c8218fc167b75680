/**
 * What one key holds, and the pure rules for what is due and which windows an event enters. Start at {@link
 * io.millrace.state.internal.model.KeyState} and {@link io.millrace.state.internal.model.Schedule}.
 *
 * <p>All times are Unix milliseconds. A <i>hub time</i> is on the scale of enqueued times; any other is on its key's clock.
 */
@NullMarked
package io.millrace.state.internal.model;

import org.jspecify.annotations.NullMarked;
