/**
 * One partition, from claim to handover. A {@link io.millrace.host.internal.partition.PartitionOwner} joins a {@link
 * io.millrace.host.internal.partition.Fence}, which guards the checkpoint, to a {@link
 * io.millrace.host.internal.partition.PartitionWork}, which carries events from the log into the engine.
 */
@NullMarked
package io.millrace.host.internal.partition;

import org.jspecify.annotations.NullMarked;
