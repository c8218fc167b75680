package io.millrace.testing.internal;

import io.millrace.testing.internal.Journal.Handled;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The calls of a whole fleet, in the order that they began. */
public record Journals(List<Handled> calls) {
    public long distinctEvents() {
        return calls.stream().map(Handled::event).distinct().count();
    }

    public long duplicates() {
        return calls.size() - distinctEvents();
    }

    /** Calls that began while another in their partition was running. */
    public long overlaps() {
        return gaps(false).filter(Duration::isNegative).count();
    }

    /** For each time that a partition went from one process to another, how long it had no call running. */
    public List<Duration> pausesAtMoves() {
        return gaps(true).sorted().toList();
    }

    public Journals since(Instant time) {
        long micros = Journal.micros(time);
        return new Journals(
                calls.stream().filter(call -> call.began() >= micros).toList());
    }

    /** Which process last worked on each partition. */
    public Map<String, Long> workers() {
        return calls.stream()
                .collect(Collectors.toMap(Handled::partition, Handled::process, (earlier, later) -> later));
    }

    private Stream<Duration> gaps(boolean betweenProcesses) {
        Map<String, Handled> latest = new HashMap<>();
        List<Duration> gaps = new ArrayList<>();
        for (Handled call : calls) {
            Handled before = latest.put(call.partition(), call);
            if (before != null && (!betweenProcesses || before.process() != call.process())) {
                gaps.add(Duration.of(call.began() - before.ended(), ChronoUnit.MICROS));
            }
        }
        return gaps.stream();
    }
}
