/**
 * Turns a partition's events into calls of a function, and knows how far it has got. It knows no broker.
 *
 * <p>Start at {@link io.millrace.engine.internal.Dispatcher}, which runs one function and opens a {@link
 * io.millrace.engine.internal.Lane} for each partition.
 *
 * <ul>
 *   <li>An event is finished once its call and its outputs succeeded, or it is durably a dead letter.
 *   <li>Events that share a strand (a partition, or a key) are never in two calls at once.
 *   <li>Every byte held is charged to the host's one {@link io.millrace.engine.internal.ByteBudget}.
 * </ul>
 *
 * <p>The dispatcher's monitor guards all of one function's state. Neither user code nor I/O runs under it.
 */
@NullMarked
package io.millrace.engine.internal;

import org.jspecify.annotations.NullMarked;
