package io.millrace.host.internal.delivery;

import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.lane.Lane;
import io.millrace.host.internal.commit.Resume;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.partition.Delivery;
import io.millrace.host.internal.partition.FirstCheckpoint;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.trigger.LogReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one partition of several logs in step. An event goes into the lane only once no other log can have an earlier one. It belongs to the loop.
 */
final class Join {
    private static final long MOST_BYTES = 2 << 20;
    private static final long FIRST_GUESS = 16 << 10;

    private static final Duration POLL = Duration.ofMillis(500);

    private final Claim claim;
    private final Intake intake;
    private final PartitionLedger ledger;
    private final LaneRunner lane;
    private final Delivery.Owner owner;
    private final Runnable pumped;
    private final List<Side> sides;
    private final Fault replacing;
    private boolean closed;

    /** The first log's reader is the {@code owner}'s. This opens the others. {@code pumped} must {@link #pump}. */
    Join(Claim claim, Intake intake, PartitionLedger ledger, LaneRunner lane, Delivery.Owner owner, Runnable pumped) {
        this.pumped = pumped;
        this.claim = claim;
        this.intake = intake;
        this.ledger = ledger;
        this.lane = lane;
        this.owner = owner;
        this.replacing = claim.env().faults().aboutPartition(claim.subject());
        this.sides =
                IntStream.range(0, intake.inputs().size()).mapToObj(Side::new).toList();
        further().forEach(Side::open);
    }

    LogReader.Target first() {
        return sides.getFirst();
    }

    LogReader reader(int input) {
        return sides.get(input).reader();
    }

    /** Whether events of this log wait here. */
    boolean holds(int input) {
        return !sides.get(input).waiting.isEmpty();
    }

    /** A log has confirmed that it has no unread event from before this time. */
    void drained(int input, long time) {
        sides.get(input).knownTo = Math.max(sides.get(input).knownTo, time);
    }

    /** Moves on all events that can go, and asks the readers for more. */
    void pump() {
        for (boolean moved = true; moved && !closed; ) {
            List<Intake.Tagged> run = take(lane.room());
            long backlog = sides.stream()
                    .mapToLong(side -> side.waiting.size()
                            + Math.max(
                                    0,
                                    side.reader().lastInPartition()
                                            - side.reader().lastOffered()))
                    .sum();
            int kept = run.isEmpty()
                    ? 0
                    : lane.offer(run, intake.laneNumberIn(run.size() - 1 + backlog), intake::arrivals);
            run.subList(kept, run.size())
                    .reversed()
                    .forEach(event -> sides.get(event.input).putBack(event));
            moved = kept > 0;
        }
        intake.readUpTo(sides.stream()
                .mapToLong(side -> side.waiting.isEmpty() ? side.knownTo : side.waiting.getFirst().enqueued)
                .min()
                .orElseThrow());
        sides.forEach(side -> side.reader().roomFreed());
    }

    void tick() {
        further().forEach(side -> side.reader().tick());
    }

    Optional<Problem> problem() {
        return replacing
                .problem()
                .or(() -> further()
                        .flatMap(side -> side.reader().problem().stream())
                        .findFirst());
    }

    void close() {
        closed = true;
        replacing.cancel();
        further().forEach(side -> side.reader().close());
    }

    private Stream<Side> further() {
        return sides.stream().skip(1);
    }

    private List<Intake.Tagged> take(int most) {
        List<Intake.Tagged> run = new ArrayList<>();
        while (run.size() < most) {
            Side earliest = null;
            long limit = Long.MAX_VALUE;
            for (int i = 0; i < sides.size(); i++) {
                Side side = sides.get(i);
                if (side.waiting.isEmpty()) {
                    limit = Math.min(limit, side.knownTo);
                } else if (earliest == null
                        || side.waiting.getFirst().enqueued < earliest.waiting.getFirst().enqueued) {
                    earliest = side;
                }
            }
            if (earliest == null || earliest.waiting.getFirst().enqueued > limit) {
                break;
            }
            run.add(earliest.takeFirst());
        }
        return run;
    }

    /** One log's events, from its reader until their turn. */
    private final class Side implements LogReader.Target {
        final Deque<Intake.Tagged> waiting = new ArrayDeque<>();
        /** The log has no unread event from before this. */
        long knownTo = Long.MIN_VALUE;

        private final int index;
        private @Nullable LogReader reader;
        private long bytes;
        private long typicalSize = FIRST_GUESS;

        Side(int index) {
            this.index = index;
        }

        void open() {
            Input input = intake.inputs().get(index);
            reader = input.log.open(claim.env(), claim.partition(), input.start, this);
        }

        LogReader reader() {
            return reader == null ? owner.reader() : reader;
        }

        Intake.Tagged takeFirst() {
            bytes -= waiting.getFirst().size() + Lane.OVERHEAD;
            return waiting.removeFirst();
        }

        void putBack(Intake.Tagged event) {
            waiting.addFirst(event);
            bytes += event.size() + Lane.OVERHEAD;
        }

        @Override
        public String subject() {
            return claim.subject() + " of the hub '"
                    + intake.inputs().get(index).source.hub() + "'";
        }

        @Override
        public int room() {
            return Math.clamp((allowance() - bytes) / typicalSize, waiting.isEmpty() ? 1 : 0, Integer.MAX_VALUE);
        }

        @Override
        public int offer(List<? extends Incoming> events, long lastInPartition) {
            long before = bytes;
            int kept = 0;
            for (long most = 2 * allowance(); kept < events.size() && bytes < most; kept++) {
                waiting.addLast(new Intake.Tagged(events.get(kept), index));
                bytes += events.get(kept).size() + Lane.OVERHEAD;
                knownTo = Math.max(knownTo, waiting.getLast().enqueued);
            }
            long seen = (bytes - before) / Math.max(1, kept);
            typicalSize = Math.max(Math.max(seen, Lane.OVERHEAD), (3 * typicalSize + seen) / 4);
            // The reader has yet to count them as offered.
            claim.loop().execute(pumped);
            return kept;
        }

        @Override
        public boolean mayRead() {
            return claim.host().lease().held();
        }

        @Override
        public CompletableFuture<?> proveOwnership() {
            return claim.fence().prove();
        }

        /** As for the first log, all that was read from the old one is finished first. */
        @Override
        public void logReplaced() {
            Input old = intake.inputs().get(index);
            Checkpoint last = reader().withGaps(lane.exclusively(unfinished -> ledger.prefix(old, unfinished)));
            if (closed || last.sequenceNumber() < reader().lastOffered()) {
                lane.giveUpOnSetAside();
                claim.loop().schedule(POLL, closed ? () -> {} : this::logReplaced);
                return;
            }
            replacing.retry(() -> FirstCheckpoint.inNewLog(old.log, claim.partition(), last), start -> {
                lane.exclusively(unfinished -> ledger.forget(index));
                intake.inputs()
                        .set(
                                index,
                                new Input(
                                        claim,
                                        index,
                                        old.log,
                                        new Commit.Input(Resume.at(start, List.of()), Commit.Marks.NONE),
                                        old.watermark));
                open();
            });
        }

        private long allowance() {
            return Math.min(
                    MOST_BYTES, claim.function().dispatcher().engine().budget().share() / (2L * sides.size()) + 1);
        }
    }
}
