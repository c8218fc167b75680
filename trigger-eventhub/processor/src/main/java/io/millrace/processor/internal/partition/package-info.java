/**
 * One partition, from claim to handover. A {@link io.millrace.processor.internal.partition.Tenure} joins a {@link
 * io.millrace.processor.internal.partition.Fence}, which guards the checkpoint, to a {@link
 * io.millrace.processor.internal.partition.Feed}, which carries events from the hub into the engine.
 */
@NullMarked
package io.millrace.processor.internal.partition;

import org.jspecify.annotations.NullMarked;
