/**
 * The two ways in which what a partition has done is made to last. {@link io.millrace.host.internal.delivery.AtLeastOnce} writes
 * outputs and then a checkpoint. {@link io.millrace.host.internal.delivery.ExactlyOnce} commits positions, state and outputs together,
 * and then sends the outputs.
 *
 * Start at {@link io.millrace.host.internal.delivery.Deliveries}, which loads either.
 */
@NullMarked
package io.millrace.host.internal.delivery;

import org.jspecify.annotations.NullMarked;
