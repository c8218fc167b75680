/**
 * One partition's keys while it runs. Start at {@link io.millrace.state.internal.keys.Steps}, which makes each call, and {@link
 * io.millrace.state.internal.keys.Keys}, which applies it.
 *
 * <p>A call reads its key's state and builds a {@link io.millrace.state.internal.keys.Change}. Nothing is applied until the call has
 * succeeded, and then under the lane's monitor.
 */
@NullMarked
package io.millrace.state.internal.keys;

import org.jspecify.annotations.NullMarked;
