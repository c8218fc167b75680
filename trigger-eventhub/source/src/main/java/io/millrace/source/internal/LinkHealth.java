package io.millrace.source.internal;

import io.millrace.amqp.internal.HubException;
import io.millrace.common.internal.Backoff;
import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import java.time.Duration;
import java.util.Optional;

/** Remembers what has gone wrong with a partition's link lately: what to report, and how long to back off. */
final class LinkHealth {
    private static final Duration SETTLED_AFTER = Duration.ofSeconds(60);

    /** A former owner may take the link once or twice before it learns that it has lost the partition. */
    private static final int STEALS_TO_REPORT = 3;

    private final Environment env;
    private final Fault broken;
    private final Fault contested;
    private int failures;
    private int steals;
    private long stolenAt;
    private boolean mustDeliver;

    LinkHealth(Environment env, String subject) {
        this.env = env;
        this.broken = env.faults().aboutPartition(subject);
        this.contested = env.faults().aboutPartition(subject);
    }

    /** Returns how long to wait before the next try. */
    Duration failed(Throwable failure) {
        HubException.Kind kind = HubException.kindOf(failure);
        if (kind != HubException.Kind.STOLEN) {
            // A refused position usually has an explanation, which is then reported in its place.
            if (kind != HubException.Kind.BAD_POSITION || failures > 2) {
                broken.raise(failure);
            }
            return Backoff.INFRASTRUCTURE.after(++failures, env.random());
        }
        stolenAt = env.loop().nanoTime();
        if (++steals >= STEALS_TO_REPORT) {
            contested.raise(
                    Problem.of(failure)
                            .after(
                                    "Another reader keeps taking this partition's link without owning it in our store. Give that reader a consumer group of its own, or the same storage container."));
        }
        return Backoff.INFRASTRUCTURE.after(steals, env.random());
    }

    void silent() {
        mustDeliver = true;
        broken.raise(
                Problem.of("The link delivers nothing although the partition has more events, so it is opened again."));
    }

    void opened() {
        if (!mustDeliver) {
            broken.clear();
        }
    }

    void delivered() {
        if (failures > 0 || mustDeliver) {
            failures = 0;
            mustDeliver = false;
            broken.clear();
        }
    }

    void tick() {
        if (steals > 0 && env.loop().hasElapsed(SETTLED_AFTER, stolenAt)) {
            steals = 0;
            contested.clear();
        }
    }

    Optional<Problem> problem() {
        return contested.problem().or(broken::problem);
    }

    void close() {
        broken.cancel();
        contested.cancel();
    }
}
