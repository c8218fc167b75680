package io.millrace.host.internal.function;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.fleet.Fleet;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.Reader;
import io.millrace.host.internal.records.Stored;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Remembers what a function's records said, and writes that back if they vanish, as when their container is deleted. */
final class Recovery {
    private static final Duration INTERVAL = Duration.ofSeconds(30);
    private static final Duration SHOWN_FOR = Duration.ofMinutes(10);

    private enum Found {
        AS_IT_WAS,
        RESTORED,
        ANOTHER_READER
    }

    private final HostContext host;
    private final GroupRecords records;
    private final PublishedFunction description;
    private final Reader reader;
    private final Runnable displaced;
    private final Fault checking;
    private final Fault notice;

    /** How far each partition had got: exactly for those that were ours, and by their owners' last reports for the rest. */
    private final Map<String, Checkpoint> positions = new HashMap<>();

    private final Set<String> ours = new HashSet<>();
    private long checkedAt;
    private boolean paused;
    private boolean inDoubt;

    /** {@code displaced} runs if another function has become the group's reader, as it may while this host stands still. */
    Recovery(HostContext host, GroupRecords records, PublishedFunction description, Reader reader, Runnable displaced) {
        this.host = host;
        this.records = records;
        this.description = description;
        this.reader = reader;
        this.displaced = displaced;
        this.checking = host.env().faults().about(description.name());
        this.notice = host.env().faults().about(description.name());
        this.checkedAt = host.env().loop().nanoTime();
    }

    /** While this is so, a listing may show only that the store is empty, and must not be acted on. */
    boolean inDoubt() {
        return inDoubt;
    }

    void review(Fleet fleet, Instant logCreatedAt) {
        paused = fleet.live().paused().contains(description.name());
        for (Member member : fleet.others()) {
            member.partitions().stream()
                    .filter(report -> report.function().equals(description.name()) && report.last() >= 0)
                    .forEach(report -> {
                        positions.put(
                                report.partition(),
                                Checkpoint.after(report.finished(), Checkpoint.NO_OFFSET)
                                        .in(logCreatedAt));
                        ours.remove(report.partition());
                    });
        }
        if (host.env().loop().hasElapsed(INTERVAL, checkedAt)) {
            check(Map.of());
        }
    }

    void remember(String partition, Checkpoint progress) {
        positions.put(partition, progress);
        ours.add(partition);
    }

    /** For a partition whose checkpoint is gone. */
    Optional<Checkpoint> position(String partition) {
        return Optional.ofNullable(positions.get(partition));
    }

    /** This host's member record is gone. Either the others found it dead, or all records are gone. */
    void expelled() {
        inDoubt = true;
        Map<String, Checkpoint> exact = new TreeMap<>(positions);
        exact.keySet().retainAll(ours);
        check(exact);
    }

    void close() {
        checking.cancel();
        notice.cancel();
    }

    private void check(Map<String, Checkpoint> checkpoints) {
        checkedAt = host.env().loop().nanoTime();
        boolean wasPaused = paused;
        checking.cancel();
        checking.retry(() -> host.env().io().call(() -> restore(checkpoints, wasPaused)), found -> {
            inDoubt = false;
            if (found == Found.ANOTHER_READER) {
                displaced.run();
            } else if (found == Found.RESTORED) {
                notice.raise(
                        Problem.of(
                                "Its records were deleted from " + host.env().store()
                                        + ". The instances have written back their positions and any pause, but dead letters and state that were there are lost."));
                host.env().loop().schedule(SHOWN_FOR, notice::cancel);
            }
        });
    }

    /** The reader comes last, so that a peer which finds it finds the pause too. */
    private Found restore(Map<String, Checkpoint> checkpoints, boolean wasPaused) throws IOException {
        boolean restored = false;
        for (var checkpoint : checkpoints.entrySet()) {
            restored |= records.putCheckpoint(checkpoint.getKey(), checkpoint.getValue(), null)
                    .isPresent();
        }
        Optional<Stored<Reader>> found = records.reader();
        if (found.isPresent()) {
            boolean isUs = found.get().value().qualifiedName().equalsIgnoreCase(reader.qualifiedName());
            return !isUs ? Found.ANOTHER_READER : restored ? Found.RESTORED : Found.AS_IT_WAS;
        }
        if (wasPaused) {
            host.app().pause(description.name());
        }
        host.app().publish(description);
        records.putReader(reader, null);
        return Found.RESTORED;
    }
}
