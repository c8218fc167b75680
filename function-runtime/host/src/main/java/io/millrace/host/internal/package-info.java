/**
 * Runs an app's functions in this process, beside its other instances. It names no trigger.
 *
 * <p>Start at {@link io.millrace.host.internal.Host}. Below it, {@code fleet} knows who is alive and who should hold what,
 * {@code function} runs one function by its trigger's shape, and {@code partition} works one partition from claim to handover.
 *
 * <ul>
 *   <li>No call starts before its partition is fenced, or after this host's lease has run out.
 *   <li>A planned move goes: stop reading, finish running work, checkpoint, pass the partition on.
 *   <li>A host that finds it was replaced stops without writing.
 * </ul>
 *
 * <p>All state belongs to the host's loop, but for the lease's. Clock, randomness, store and triggers come in from outside,
 * so that a whole fleet can run in a simulation.
 */
@NullMarked
package io.millrace.host.internal;

import org.jspecify.annotations.NullMarked;
