package io.millrace.host.internal.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.host.internal.env.StoreClock;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.fleet.Pacer;
import io.millrace.host.internal.trigger.LogReader;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Moves a partition's time on while no event does. It does so only once the log has confirmed that there is none to read, so a
 * backlog raises no false alarm, and it asks only when something would then be due. It belongs to the loop.
 */
final class IdleTime {
    private final Claim claim;
    private final Intake intake;
    private final LongSupplier firstDue;
    private final Supplier<LogReader> reader;
    private final LongConsumer advance;
    private final Pacer pacer;
    private long offeredAtLastLook = Long.MIN_VALUE;
    private boolean stopped;

    /** Times are Unix milliseconds. */
    IdleTime(Claim claim, Intake intake, LongSupplier firstDue, Supplier<LogReader> reader, LongConsumer advance) {
        this.claim = claim;
        this.intake = intake;
        this.firstDue = firstDue;
        this.reader = reader;
        this.advance = advance;
        this.pacer = new Pacer(claim.loop(), this::look);
        pacer.soon();
    }

    void stop() {
        stopped = true;
        pacer.stop();
    }

    private CompletableFuture<Duration> look() {
        Timings timings = claim.env().timings();
        StoreClock clock = claim.host().clock();
        if (clock.skippedTo() > intake.now()) {
            advance.accept(clock.skippedTo());
        }
        long time = clock.now() - timings.timeLag().toMillis();
        long offered = reader.get().lastOffered();
        boolean idle = offered == offeredAtLastLook && offered >= reader.get().lastInPartition();
        offeredAtLastLook = offered;
        if (!idle
                || time <= intake.now()
                || firstDue.getAsLong() > time
                || !claim.host().lease().held()) {
            return completedFuture(timings.commit());
        }
        // If the log cannot be asked, its link fails too, and that is reported.
        return claim.function().log().ends(claim.partition()).handle((ends, failure) -> {
            boolean drained = failure == null
                    && (ends.last() == offered || (ends.last() > offered && ends.first() > ends.last()));
            if (drained && !stopped) {
                advance.accept(time);
            }
            return timings.commit();
        });
    }
}
