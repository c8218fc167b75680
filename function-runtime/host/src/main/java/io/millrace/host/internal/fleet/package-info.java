/**
 * Who is alive, and who should hold which partition.
 *
 * <p>A host starts calls for 7 s after sending a heartbeat that is then confirmed. Another may remove its record only
 * on a version that it has watched for 10 s, and takes its partitions only once the record is gone. So the two never
 * start calls at once, and no two clocks are compared.
 *
 * <p>{@link io.millrace.host.internal.fleet.Roster}, {@link io.millrace.host.internal.fleet.Balancer} and
 * {@link io.millrace.host.internal.fleet.GroupView} only decide; {@link
 * io.millrace.host.internal.fleet.Membership} does the I/O.
 */
@NullMarked
package io.millrace.host.internal.fleet;

import org.jspecify.annotations.NullMarked;
