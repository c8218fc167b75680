package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Journal;
import io.millrace.testing.internal.Journals;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several processes under backlog. How long a move pauses is for {@code bin/bench rebalance} to say. */
class FleetTest extends Deployment {
    private static final int EVENTS = 60_000;

    private final Deque<Child> hosts = new ArrayDeque<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void scalingAndARollingRestartRepeatNothing(boolean onAzurite) {
        startOnBacklog(onAzurite);

        Stream.of(2, 4, 1, 2).forEach(this::resizeTo);
        for (int i = 0; i < 2; i++) {
            hosts.add(start());
            resizeTo(2);
        }
        hosts.forEach(Child::terminate);

        Journals journals = journals();
        assertThat(journals.pausesAtMoves()).as("moves").hasSizeGreaterThanOrEqualTo(10);
        assertThat(journals.duplicates()).isZero();
        assertThat(journals.overlaps()).isZero();
        assertNoGap(journals);
    }

    @Test
    @Tag("tools")
    void handoversHoldOnPostgres() throws IOException {
        usePostgres();
        startOnBacklog(false);
        Stream.of(2, 1).forEach(this::resizeTo);
        assertThat(journals().duplicates()).isZero();
        assertThat(journals().overlaps()).isZero();
        wakeAHostAfterATakeover();
        assertNoGap(journals());
    }

    @Test
    void aKilledHostsPartitionsGoOnFromTheirCheckpoints() throws IOException {
        startOnBacklog(true);
        resizeTo(2);
        eventually(() -> status().findValues("checkpoint").stream().allMatch(checkpoint -> checkpoint.asLong() > 0));

        hosts.remove().close();
        List<JsonNode> checkpoints = status().findValues("checkpoint");
        resizeTo(1);

        Set<String> seen = new HashSet<>();
        assertThat(journals().calls())
                .filteredOn(call -> !seen.add(call.event()))
                .allMatch(repeat -> repeat.sequenceNumber()
                        > checkpoints.get(Integer.parseInt(repeat.partition())).asLong());
        assertNoGap(journals());
    }

    @Test
    void aHostWokenAfterATakeoverStartsNoCallAndWritesNoCheckpoint() throws IOException {
        startOnBacklog(false);
        wakeAHostAfterATakeover();
    }

    private void wakeAHostAfterATakeover() throws IOException {
        resizeTo(2);
        Child sleeper = hosts.remove();

        sleeper.signal("STOP");
        resizeTo(1);
        millrace("pause", "journaled", "--yes");
        hosts.remove().terminate();
        List<JsonNode> checkpoints = status().findValues("checkpoint");
        Instant woken = Instant.now();
        sleeper.signal("CONT");
        sleeper.awaitLine("others took its partitions");
        sleeper.terminate();

        // It has not heard of the pause when it wakes, so only its lease holds it back.
        assertThat(journals().since(woken).calls()).isEmpty();
        assertThat(status().findValues("checkpoint")).isEqualTo(checkpoints);
    }

    private void startOnBacklog(boolean onAzurite) {
        if (onAzurite) {
            useAzurite();
        }
        startHub("events:4");
        send(Collections.nCopies(EVENTS, "event").stream(), "events");
        resizeTo(1);
    }

    private Child start() {
        return startJournaled("journaled", Map.of("JOURNAL_CALL_TIME", "20ms"));
    }

    /** Stops the oldest hosts or starts new ones, and waits until each is working on its share. */
    private void resizeTo(int count) {
        while (hosts.size() < count) {
            hosts.add(start());
        }
        List<Child> surplus =
                Stream.generate(hosts::remove).limit(hosts.size() - count).toList();
        surplus.forEach(host -> host.signal("TERM"));
        surplus.forEach(Child::awaitExit);
        eventually(() -> {
            Collection<Long> workers = journals().workers().values();
            return hosts.stream()
                    .allMatch(
                            host -> Collections.frequency(workers, host.handle().pid()) == 4 / count);
        });
    }

    private static void assertNoGap(Journals journals) {
        Map<String, Long> last = journals.calls().stream()
                .collect(Collectors.toMap(Journal.Handled::partition, Journal.Handled::sequenceNumber, Math::max));
        assertThat(journals.distinctEvents())
                .isEqualTo(
                        last.values().stream().mapToLong(number -> number + 1).sum());
    }
}
