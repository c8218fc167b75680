/**
 * Turns events into calls of a function, and knows how far it has got. It knows no trigger.
 *
 * <p>Start at {@link io.millrace.engine.internal.Dispatcher}, which runs one function. Each partition has a {@link
 * io.millrace.engine.internal.lane.Lane}, which only decides, and a {@link io.millrace.engine.internal.LaneRunner}, which
 * owns it and carries out what it decides.
 *
 * <ul>
 *   <li>An event is finished once its call and its outputs succeeded, or it is durably a dead letter.
 *   <li>Events that share an order (a partition, or a key) are never in two calls at once.
 *   <li>Partitions share permits and bytes, and no lock around their work. No user code or I/O runs under any lock.
 * </ul>
 */
@NullMarked
package io.millrace.engine.internal;

import org.jspecify.annotations.NullMarked;
