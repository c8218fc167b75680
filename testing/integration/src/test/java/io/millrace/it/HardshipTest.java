package io.millrace.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real processes with too little memory, bad events, outages and kills. */
class HardshipTest extends Deployment {
    private static final long SEED = Long.getLong("seed", 1);

    @Test
    void eventsThatJumpToNineHundredKilobytesBehindABlockedFunctionFitASmallHeap() throws IOException {
        startHub("events:32");
        Child app = startJournaled(
                "journaled", Map.of("JOURNAL_CALL_TIME", "0ms"), "-Xmx192m", "-XX:+ExitOnOutOfMemoryError");
        IntStream.range(0, 32)
                .forEach(partition -> send(
                        Collections.nCopies(300, "x".repeat(200)).stream(), "events", "--partition", "" + partition));
        eventually(() -> journals().calls().size() == 32 * 300);

        Path block = Files.createFile(folder.resolve("blocked"));
        IntStream.range(0, 32)
                .forEach(partition -> send(
                        Collections.nCopies(20, "x".repeat(900_000)).stream(),
                        "events",
                        "--partition",
                        "" + partition));
        eventually(() -> status().findValues("backlogAgeSeconds").stream().allMatch(JsonNode::isNumber));
        Files.delete(block);
        eventually(() -> journals().calls().size() >= 32 * 320 || !app.handle().isAlive());

        assertThat(app.output()).doesNotContain("OutOfMemory", "WARN");
        assertThat(journals().distinctEvents()).isEqualTo(32 * 320);
        assertThat(journals().duplicates()).isZero();
    }

    @Test
    void throughKillsPoisonAndAnOutageEveryEventIsHandledOrADeadLetter() throws IOException {
        System.out.println("Seed: " + SEED);
        Random random = new Random(SEED);
        startHub("events:4");
        for (int part = 0; part < 4; part++) {
            sendNumbered(1000);
            sendNumbered(3, "-p", "poison=yes");
        }
        Map<String, String> slow = Map.of("MILLRACE_FUNCTIONS_JOURNALED_BY_KEY_RATE_LIMIT", "100");
        List<Child> hosts = new ArrayList<>(
                List.of(startJournaled("journaled-by-key", slow), startJournaled("journaled-by-key", slow)));
        Runnable killOne = () -> {
            hosts.remove(random.nextInt(2)).close();
            hosts.add(startJournaled("journaled-by-key", slow));
        };

        awaitMoreCalls(random.nextInt(300, 900));
        killOne.run();
        awaitMoreCalls(random.nextInt(100, 600));
        Path outage = Files.createFile(folder.resolve("outage"));
        killOne.run();
        eventually(() -> status().toString().contains("No other call succeeds"));
        Files.delete(outage);
        awaitMoreCalls(random.nextInt(100, 600));
        killOne.run();
        // A bad event at the very end of a quiet hub stays set aside until a later one succeeds.

        AtomicInteger sent = new AtomicInteger(4012);
        eventually(() -> {
            sendNumbered(10);
            return sent.addAndGet(10)
                                    - journals().distinctEvents()
                                    - status().get("deadLetters").asInt()
                            <= 10
                    && deadLetters("poison").size() + deadLetters("database").size() >= 12;
        });
        awaitNoBacklog();

        Set<String> accountedFor = new HashSet<>(deadLetters(""));
        journals().calls().forEach(call -> accountedFor.add(call.event()));
        assertThat(accountedFor).hasSize(sent.get());
        // An outage that ends between two calls of a trial leaves that key's earlier events as letters too.
        assertThat(deadLetters("")).hasSizeBetween(12, 16);

        Files.createFile(folder.resolve("mended"));
        assertThat(millrace("dead-letters", "redrive", "journaled-by-key", "--yes"))
                .contains("0 failed");
        assertThat(journals().distinctEvents()).isEqualTo(sent.get());
        assertThat(deadLetters("")).isEmpty();
    }

    @Test
    void tinyEventsThatEachReturnAMegabyteFitASmallHeap() {
        startHub("events:4", "results:4");
        send(IntStream.range(0, 400).mapToObj(n -> "{\"key\":" + n + "}"), "events", "--key-field", "key");

        assertHandledInASmallHeap("multiply", 400);
    }

    @Test
    void largeEventsOfTinyObjectsFitASmallHeap() {
        startHub("events:32");
        String body = Stream.generate(() -> "{\"a\":1}").limit(100_000).collect(joining(",", "[", "]"));
        IntStream.range(0, 32)
                .forEach(partition ->
                        send(Collections.nCopies(6, body).stream(), "events", "--partition", "" + partition));

        assertHandledInASmallHeap("parse", 192);
    }

    @Test
    void callsThatSpinOnEveryCoreStopNoOtherFunctionAndShowTheirStacks() throws IOException {
        startHub("events:1", "spins:1");
        send(Stream.of("a", "b"), "spins");
        Child app = startJournaled(
                "journaled",
                Map.of("MILLRACE_FUNCTIONS_SPIN_ENABLED", "true", "MILLRACE_FUNCTIONS_SPIN_TIMEOUT", "3s"),
                "-XX:ActiveProcessorCount=2");
        eventually(() -> app.lines().stream().filter("Spinning"::equals).count() == 2);

        sendNumbered(10);

        eventually(() -> journals().distinctEvents() == 10);
        eventually(() -> run("", "status").output().contains("Greedy.spin"));
    }

    @Test
    @Tag("slow")
    void anEventThatHaltsTheProcessIsTheOnlyLetterWithinFiveStarts() throws IOException {
        startHub("events:1");
        sendNumbered(50);
        sendNumbered(1, "-p", "halt=yes");
        sendNumbered(49);

        for (int starts = 0; starts < 5 && journals().distinctEvents() < 99; starts++) {
            Child app = startJournaled("journaled", Map.of());
            eventually(() -> !app.handle().isAlive() || journals().distinctEvents() == 99);
        }

        assertThat(journals().distinctEvents()).isEqualTo(99);
        assertThat(millrace("dead-letters", "list", "journaled"))
                .contains("1 dead letter", " 50 ", "The process ended twice");
    }

    private void assertHandledInASmallHeap(String function, int events) {
        Child app = startJournaled(function, Map.of(), "-Xmx256m");
        eventually(
                () -> status().path("backlog").asLong(-1) == 0 || !app.handle().isAlive());

        assertThat(app.output()).doesNotContain("OutOfMemory", "WARN");
        assertThat(journals().distinctEvents()).isEqualTo(events);
    }

    private void awaitMoreCalls(int more) {
        int target = journals().calls().size() + more;
        eventually(() -> journals().calls().size() >= target);
    }

    private List<String> deadLetters(String error) throws IOException {
        List<String> events = new ArrayList<>();
        for (String line : millrace("dead-letters", "list", "journaled-by-key", "--json", "--error", error)
                .lines()
                .toList()) {
            JsonNode letter = JSON.readTree(line);
            events.add(letter.get("partition").asText() + "/" + letter.get("sequenceNumber"));
        }
        return events;
    }
}
