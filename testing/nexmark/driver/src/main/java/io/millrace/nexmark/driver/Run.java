package io.millrace.nexmark.driver;

import static java.util.stream.Collectors.joining;

import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Meter.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What one side has cost.
 *
 * @param cpuPerMillion the whole process's seconds, over the second half of the events that it read
 * @param share of all events; a side that is slow is stopped early
 * @param checked how many answers were due, all of which were right
 */
record Run(double cpuPerMillion, double share, long checked) {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    /** The rivals close a window only when later events come. */
    private static final long LEFT_OPEN = Duration.ofSeconds(30).toMillis();

    /** Watches a process until it has read all events or its time is up, checks its answers, and ends it. */
    static Run of(
            Child process,
            Duration limit,
            List<Events.Fact> events,
            Map<String, Query.Answer> expected,
            Supplier<Map<String, String>> answers)
            throws InterruptedException {
        try (process) {
            process.awaitLine("^meter \\d+ [1-9]");
            List<Sample> samples = samples(process);
            while (samples.getLast().events() < events.size()
                    && samples.getLast().nanoTime() - samples.getFirst().nanoTime() < limit.toNanos()) {
                Thread.sleep(Duration.ofMillis(500));
                samples = samples(process);
            }
            Sample last = samples.stream()
                    .filter(sample -> sample.events() >= events.size())
                    .findFirst()
                    .orElse(samples.getLast());
            Sample half = samples.stream()
                    .filter(sample -> sample.events() <= last.events() / 2)
                    .reduce((earlier, later) -> later)
                    .orElse(samples.getFirst());
            // One that was stopped may be further on in some partitions than in others.
            long due = events.get((int) (last.events() >= events.size() ? events.size() - 1 : last.events() / 4))
                            .time()
                    - LEFT_OPEN;
            return new Run(
                    last.cpuPerMillionSince(half),
                    Math.min(1, (double) last.events() / events.size()),
                    check(process, expected, due, answers));
        }
    }

    private static long check(
            Child process, Map<String, Query.Answer> expected, long due, Supplier<Map<String, String>> answers)
            throws InterruptedException {
        List<Map.Entry<String, Query.Answer>> settled = expected.entrySet().stream()
                .filter(answer -> answer.getValue().settledAt() <= due)
                .toList();
        for (Instant deadline = Instant.now().plus(PATIENCE); ; Thread.sleep(Duration.ofSeconds(1))) {
            Map<String, String> found = answers.get();
            Optional<String> wrong = settled.stream()
                    .filter(answer -> !answer.getValue().text().equals(found.get(answer.getKey())))
                    .map(answer -> "For %s it gave %s, and not %s."
                            .formatted(
                                    answer.getKey(),
                                    found.get(answer.getKey()),
                                    answer.getValue().text()))
                    .findFirst()
                    .or(() -> found.keySet().stream()
                            .filter(key -> !expected.containsKey(key))
                            .map(key -> "It gave an answer for " + key + ", which has none.")
                            .findFirst());
            if (wrong.isEmpty()) {
                return settled.size();
            }
            if (Instant.now().isAfter(deadline)) {
                throw failed(process, wrong.get());
            }
        }
    }

    private static List<Sample> samples(Child process) {
        if (!process.handle().isAlive()) {
            throw failed(process, "The process ended.");
        }
        return process.lines().stream()
                .flatMap(line -> Sample.parse(line).stream())
                .filter(sample -> sample.events() > 0)
                .toList();
    }

    private static IllegalStateException failed(Child process, String how) {
        return new IllegalStateException(how + "\n"
                + process.lines().stream()
                        .filter(line -> Sample.parse(line).isEmpty())
                        .limit(60)
                        .collect(joining("\n")));
    }
}
