package io.millrace.engine.internal.lane;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Ordering;
import io.millrace.engine.internal.call.Mark;
import io.millrace.engine.internal.call.Position;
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
                stored = oneOwner(ordering, events, stored);
            }
        }
    }

    @Test
    void finishingEverythingFreesEveryByte() {
        Progress progress = new Progress(-1, new BitSet());
        List<Task> tasks = new ArrayList<>(LongStream.range(0, 100)
                .mapToObj(number -> alone(new FakeEvent(number, "")))
                .toList());
        tasks.forEach(progress::add);
        Collections.shuffle(tasks, random);

        long freed =
                tasks.stream().mapToLong(task -> progress.finish(List.of(task))).sum();

        assertThat(freed).isEqualTo(100 * (10 + Task.OVERHEAD));
    }

    @Test
    void theOldestEventMayRunHoweverWideTheHoleBeforeIt() {
        Progress progress = new Progress(5, new BitSet());

        progress.add(alone(new FakeEvent(1_000_000, "")));
        progress.add(alone(new FakeEvent(1_000_001, "")));

        assertThat(progress.horizon()).isEqualTo(1_000_000);
    }

    private record Stored(long prefixEnd, BitSet beyond) {
        boolean covers(FakeEvent event) {
            long ahead = event.sequenceNumber() - prefixEnd;
            return ahead <= 0 || beyond.get((int) ahead - 1);
        }
    }

    /** One owner is offered some of the events after a checkpoint and finishes some of those, in any order. */
    private Stored oneOwner(Ordering ordering, List<FakeEvent> events, Stored start) {
        Progress progress = new Progress(start.prefixEnd(), start.beyond());
        Orders orders = new Orders(ordering);
        Set<FakeEvent> finished = events.stream().filter(start::covers).collect(Collectors.toSet());
        List<Task> open = new ArrayList<>();
        for (FakeEvent event : events.stream()
                .filter(each -> each.sequenceNumber() > start.prefixEnd())
                .limit(random.nextInt(1, 60))
                .toList()) {
            boolean inherited = progress.finishedByEarlierOwner(event.sequenceNumber());
            assertThat(inherited).isEqualTo(start.covers(event));
            Task task = inherited
                    ? alone(event)
                    : Task.numbered(event, orders.of(ordering == Ordering.KEY ? event.key() : null), 0);
            progress.add(task);
            if (inherited) {
                progress.finish(List.of(task));
            } else {
                open.add(task);
            }
        }
        Collections.shuffle(open, random);
        Stored now = stored(progress, start);
        for (Task task : open.subList(0, random.nextInt(open.size() + 1))) {
            finished.add((FakeEvent) task.event());
            progress.finish(List.of(task));
            Stored next = stored(progress, start);
            assertThat(next.prefixEnd()).isGreaterThanOrEqualTo(now.prefixEnd());
            assertThat(events.stream().filter(next::covers).toList())
                    .isEqualTo(needingNoRepeat(ordering, events, finished));
            now = next;
        }
        return now;
    }

    private static Stored stored(Progress progress, Stored start) {
        Mark mark = progress.mark(-1);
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

    private static Task alone(FakeEvent event) {
        return Task.numbered(event, new Order(null), 0);
    }
}
