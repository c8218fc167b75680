package io.millrace.host.internal.function;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Loop;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.PartitionedLog.Layout;
import java.time.Duration;
import java.util.OptionalLong;

/** Keeps a log's layout up to date, and tells from the answers whether this host can reach the log at all. */
final class LogWatch {
    private static final Duration INTERVAL = Duration.ofSeconds(30);

    /** While a peer could take over, it is worth knowing sooner. */
    private static final Duration INTERVAL_BESIDE_PEERS = Duration.ofSeconds(8);

    private static final Duration UNREACHABLE_AFTER = Duration.ofSeconds(8);

    private final Loop loop;
    private final PartitionedLog log;
    private Layout layout;
    private long askedAt;
    private boolean asking;
    private OptionalLong unansweredSince = OptionalLong.empty();

    LogWatch(Loop loop, PartitionedLog log, Layout layout) {
        this.loop = loop;
        this.log = log;
        this.layout = layout;
        this.askedAt = loop.nanoTime();
    }

    /** A failure goes unreported here, since the partitions' links report the same. */
    void review(boolean besidePeers) {
        if (!asking && loop.hasElapsed(besidePeers ? INTERVAL_BESIDE_PEERS : INTERVAL, askedAt)) {
            asking = true;
            askedAt = loop.nanoTime();
            unansweredSince = OptionalLong.of(unansweredSince.orElse(askedAt));
            Bugs.whenDone(
                    log.layout(),
                    latest -> {
                        asking = false;
                        layout = latest;
                        unansweredSince = OptionalLong.empty();
                    },
                    failure -> asking = false);
        }
    }

    Layout layout() {
        return layout;
    }

    boolean reachable() {
        return unansweredSince.isEmpty() || !loop.hasElapsed(UNREACHABLE_AFTER, unansweredSince.getAsLong());
    }
}
