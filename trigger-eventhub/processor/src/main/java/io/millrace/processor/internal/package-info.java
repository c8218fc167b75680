/**
 * The processor host: runs an app's functions on the partitions that fall to this process.
 *
 * <p>Start at {@link io.millrace.processor.internal.Host}. Below it, {@code fleet} knows who is alive and who should
 * hold what, and {@code partition} works one partition from claim to handover.
 *
 * <ul>
 *   <li>No call starts before its partition is fenced, or after this host's lease has run out.
 *   <li>A planned move goes: stop reading, finish running work, checkpoint, pass the partition on.
 *   <li>A host that finds it was replaced stops without writing.
 * </ul>
 *
 * <p>All state belongs to the host's loop. Clock, randomness, store and hub come in from outside, so that a whole fleet
 * can run in a simulation.
 */
@NullMarked
package io.millrace.processor.internal;

import org.jspecify.annotations.NullMarked;
