package io.millrace.processor.internal.partition;

import io.millrace.engine.internal.Dispatcher;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.Faults;
import io.millrace.processor.internal.env.Source;
import io.millrace.processor.internal.fleet.Membership;
import io.millrace.processor.internal.fleet.OutageEvidence;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/**
 * What the partitions of one function share.
 *
 * @param newLogsReported the creation times of the hubs that have been warned of, so that partitions do not each warn
 */
public record PartitionContext(
        Environment env,
        Faults faults,
        AppLedger app,
        GroupLedger ledger,
        String function,
        Source source,
        Positions positions,
        FirstCheckpoint firstCheckpoint,
        Dispatcher dispatcher,
        OutageEvidence evidence,
        PartitionObserver observer,
        Duration drainTime,
        Membership membership,
        Set<Instant> newLogsReported) {

    String subject(String partition) {
        return function + ", partition " + partition;
    }

    /** Keeps all of a group's idle links within ten management reads a second. */
    Duration idleProbeInterval() {
        return Duration.ofMillis(
                Math.max(30_000, 100L * firstCheckpoint.reader().partitions()));
    }
}
