package io.millrace.host.internal.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.fleet.Pacer;
import io.millrace.host.internal.trigger.LogReader;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Moves a partition's time on while no event does. It does so only once a log has confirmed that there is none to read, so a backlog
 * raises no false alarm, and it asks only when something waits for that. It belongs to the loop.
 */
final class IdleTime {
    private static final Duration WAITED_TOO_LONG = Duration.ofMinutes(2);

    /** What it needs of the partition. Times are Unix milliseconds, and logs go by their index. */
    interface Partition {
        long firstDue();

        LogReader reader(int input);

        /** Whether events of a log have been read, but wait for another log. */
        boolean holds(int input);

        void drained(int input, long time);

        /** Some log is known to be further on. */
        void advance();
    }

    private final Claim claim;
    private final Intake intake;
    private final Partition partition;
    private final Pacer pacer;
    private final long[] offeredAtLastLook;
    private long timeAtLastLook = Long.MIN_VALUE;
    private long movedAt;
    private boolean stopped;

    IdleTime(Claim claim, Intake intake, Partition partition) {
        this.claim = claim;
        this.intake = intake;
        this.partition = partition;
        this.offeredAtLastLook = new long[intake.inputs().size()];
        this.movedAt = claim.loop().nanoTime();
        this.pacer = new Pacer(claim.loop(), this::look);
        pacer.soon();
    }

    Optional<Problem> problem() {
        return claim.loop().hasElapsed(WAITED_TOO_LONG, movedAt)
                ? intake.inputs().stream()
                        .filter(input -> input.watermark.time() <= intake.now())
                        .flatMap(input -> input.watermark.slowest().stream())
                        .findFirst()
                        .map(sender -> Problem.of(
                                "Its timers and windows wait for %s, a partition of an earlier stage. That is paused, down or stuck, or its hub cannot be asked over this function's connection."
                                        .formatted(Failures.oneLine(sender))))
                : Optional.empty();
    }

    void stop() {
        stopped = true;
        pacer.stop();
    }

    /** If a log cannot be asked, its link fails too, and that is reported. */
    private CompletableFuture<Duration> look() {
        Timings timings = claim.env().timings();
        long time = claim.host().clock().settled(timings.timeLag());
        boolean due = time > intake.now()
                && (partition.firstDue() <= time || claim.host().clock().skippedTo() > intake.now());
        boolean wanted = due || IntStream.range(0, offeredAtLastLook.length).anyMatch(partition::holds);
        movedAt = due && intake.now() == timeAtLastLook ? movedAt : claim.loop().nanoTime();
        timeAtLastLook = intake.now();
        CompletableFuture<?>[] asked = IntStream.range(0, offeredAtLastLook.length)
                .mapToObj(input -> look(input, time, wanted).handle((done, failure) -> true))
                .toArray(CompletableFuture<?>[]::new);
        return CompletableFuture.allOf(asked).thenApply(unused -> {
            if (!stopped) {
                partition.advance();
            }
            return timings.commit();
        });
    }

    private CompletableFuture<?> look(int index, long time, boolean wanted) {
        Input input = intake.inputs().get(index);
        LogReader reader = partition.reader(index);
        long offered = reader.lastOffered();
        boolean flows = offered != offeredAtLastLook[index];
        offeredAtLastLook[index] = offered;
        if (!claim.host().lease().held()) {
            return completedFuture(true);
        }
        boolean idle = wanted && !flows && offered >= reader.lastInPartition() && !partition.holds(index);
        return (wanted || flows || input.watermark.needsAReport() ? input.watermark.refresh() : completedFuture(true))
                .thenCompose(unused -> {
                    input.watermark.review(
                            partition.holds(index)
                                    ? OptionalLong.empty()
                                    : OptionalLong.of(partition.reader(index).lastOffered()));
                    return !idle
                            ? completedFuture(null)
                            : input.log.ends(claim.partition()).thenAccept(ends -> {
                                if (ends.areReachedAt(offered) && !stopped) {
                                    partition.drained(index, time);
                                }
                            });
                });
    }
}
