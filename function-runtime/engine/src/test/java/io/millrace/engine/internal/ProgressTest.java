package io.millrace.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Ordering;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Properties of the finished-so-far mark, over random partitions with holes, finishing orders and changes of owner. */
class ProgressTest {
    private static final long SEED = Long.getLong("seed", 1);

    private final Random random = new Random(SEED);

    @ParameterizedTest
    @EnumSource
    void theMarkCoversExactlyWhatNeedsNoRepeatAndNeverFallsBack(Ordering ordering) {
        System.out.println("Seed: " + SEED);
        for (int round = 0; round < 300; round++) {
            List<FakeEvent> events = LongStream.range(0, 80)
                    .filter(unused -> random.nextInt(5) > 0)
                    .mapToObj(number -> new FakeEvent(number, "key" + random.nextInt(4)))
                    .toList();
            Stored stored = new Stored(-1, new BitSet());
            while (stored.prefixEnd() < events.getLast().sequenceNumber()) {
                stored = tenure(ordering, events, stored);
            }
        }
    }

    @Test
    void finishingEverythingFreesEveryByte() {
        Progress progress = new Progress(-1, new BitSet());
        List<Slot> slots = new ArrayList<>(LongStream.range(0, 100)
                .mapToObj(number -> Strands.detached(new FakeEvent(number, "")))
                .toList());
        slots.forEach(progress::add);
        Collections.shuffle(slots, random);

        long freed =
                slots.stream().mapToLong(slot -> progress.finish(List.of(slot))).sum();

        assertThat(freed).isEqualTo(100 * (10 + Slot.OVERHEAD));
    }

    @Test
    void theOldestEventMayRunHoweverWideTheHoleBeforeIt() {
        Progress progress = new Progress(5, new BitSet());

        progress.add(Strands.detached(new FakeEvent(1_000_000, "")));
        progress.add(Strands.detached(new FakeEvent(1_000_001, "")));

        assertThat(progress.horizon()).isEqualTo(1_000_000);
    }

    private record Stored(long prefixEnd, BitSet beyond) {
        boolean covers(FakeEvent event) {
            long ahead = event.sequenceNumber() - prefixEnd;
            return ahead <= 0 || beyond.get((int) ahead - 1);
        }
    }

    /** One owner is offered some of the events after a checkpoint and finishes some of those, in any order. */
    private Stored tenure(Ordering ordering, List<FakeEvent> events, Stored start) {
        Progress progress = new Progress(start.prefixEnd(), start.beyond());
        Strands strands = new Strands(ordering);
        Set<FakeEvent> finished = events.stream().filter(start::covers).collect(Collectors.toSet());
        List<Slot> open = new ArrayList<>();
        for (FakeEvent event : events.stream()
                .filter(each -> each.sequenceNumber() > start.prefixEnd())
                .limit(random.nextInt(1, 60))
                .toList()) {
            boolean inherited = progress.finishedByEarlierOwner(event.sequenceNumber());
            assertThat(inherited).isEqualTo(start.covers(event));
            Slot slot = inherited
                    ? Strands.detached(event)
                    : strands.add(event, ordering == Ordering.KEY ? event.key() : null, 0);
            progress.add(slot);
            if (inherited) {
                progress.finish(List.of(slot));
            } else {
                open.add(slot);
            }
        }
        Collections.shuffle(open, random);
        Stored now = stored(progress, start);
        for (Slot slot : open.subList(0, random.nextInt(open.size() + 1))) {
            finished.add((FakeEvent) slot.event());
            progress.finish(List.of(slot));
            Stored next = stored(progress, start);
            assertThat(next.prefixEnd()).isGreaterThanOrEqualTo(now.prefixEnd());
            assertThat(events.stream().filter(next::covers).toList())
                    .isEqualTo(needingNoRepeat(ordering, events, finished));
            now = next;
        }
        return now;
    }

    private static Stored stored(Progress progress, Stored start) {
        Mark mark = progress.mark();
        return new Stored(mark.finished().map(Position::sequenceNumber).orElse(start.prefixEnd()), mark.beyond());
    }

    private static List<FakeEvent> needingNoRepeat(Ordering ordering, List<FakeEvent> events, Set<FakeEvent> finished) {
        return events.stream()
                .filter(event -> events.stream()
                        .filter(other -> other.sequenceNumber() <= event.sequenceNumber())
                        .filter(other -> other.equals(event)
                                || ordering == Ordering.PARTITION
                                || (ordering == Ordering.KEY && other.key().equals(event.key())))
                        .allMatch(finished::contains))
                .toList();
    }
}
