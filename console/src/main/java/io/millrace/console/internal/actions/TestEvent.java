package io.millrace.console.internal.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.client.internal.HubClient;
import io.millrace.common.internal.Problem;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.view.FunctionView;
import io.millrace.host.internal.view.PartitionView;
import io.millrace.source.internal.HubKeyRule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;

/** An event that an operator has sent to a function, to see what becomes of it. Its methods block. */
final class TestEvent {
    /** It tells our event's dead letter from any other. */
    private static final String PROPERTY = "millrace-test-event";

    /** Each costs a read of the service's quota whenever the page asks. */
    private static final int MOST_OUTPUT_PARTITIONS = 32;

    private static final int MOST_OUTPUTS_SHOWN = 10;

    enum State {
        WAITING,
        HANDLED,
        DEAD_LETTER
    }

    /** {@code outputs} is what the function's hubs have got since it was sent, which on a busy app is not its alone. */
    record Outcome(State state, String text, List<String> outputs) {}

    final String id = UUID.randomUUID().toString();

    private final Operations operations;
    private final HubMark input;
    private final List<HubMark> outputs;

    /** Our event is at or before these ends, in one of these partitions. */
    private volatile Map<String, Long> ends = Map.of();

    private final AtomicInteger looks = new AtomicInteger();

    /** Sends it. An empty key means none. */
    TestEvent(Connections connections, PublishedFunction function, String key, String body) {
        if (!function.readsALog()) {
            throw new IllegalArgumentException(
                    "%s runs on the %s, and test events go to hubs.".formatted(function.name(), function.source()));
        }
        HubClient client = connections.client(function);
        String hub = function.group().hub();
        List<String> partitions = client.hub(hub).join().partitions();

        operations = new Operations(connections.store(), function);
        input = HubMark.of(
                client,
                hub,
                key.isEmpty()
                        ? partitions.subList(0, 1)
                        : HubKeyRule.ALL.stream()
                                .map(rule -> partitions.get(rule.partitionOf(key, partitions.size())))
                                .distinct()
                                .toList());
        outputs = function.outputs().stream()
                .flatMap(output -> mark(connections, output).stream())
                .toList();
        List<byte[]> event = List.of(
                EventEncoder.event(key.isEmpty() ? null : key, body.getBytes(UTF_8), null, Map.of(PROPERTY, id)));
        (key.isEmpty() ? client.sendToPartition(hub, partitions.getFirst(), event) : client.send(hub, key, event))
                .join();
    }

    Outcome outcome(FunctionView function) throws IOException {
        // The service may show a partition's new end a little late.
        ends = looks.incrementAndGet() <= 2 || ends.isEmpty() ? input.grown() : ends;
        List<PartitionView> unfinished = function.partitions().stream()
                .filter(partition -> partition.finished() < ends.getOrDefault(partition.id(), -1L))
                .toList();
        if (ends.isEmpty()
                || !unfinished.isEmpty()
                || !function.function().group().equals(operations.function().group())) {
            return new Outcome(
                    State.WAITING, "It waits in " + input.hub() + ". " + whyItWaits(function, unfinished), List.of());
        }
        Optional<DeadLetter> letter = letter();
        return letter.isPresent()
                ? new Outcome(
                        State.DEAD_LETTER,
                        "It became a dead letter: " + letter.get().error(),
                        List.of())
                : new Outcome(
                        State.HANDLED,
                        "It was handled.",
                        outputs.stream()
                                .flatMap(mark -> mark.eventsSince(MOST_OUTPUTS_SHOWN).stream()
                                        .map(event -> mark.hub() + ": " + event))
                                .toList());
    }

    private static String whyItWaits(FunctionView function, List<PartitionView> unfinished) {
        if (function.paused()) {
            return "The function is paused.";
        }
        if (function.hosts().isEmpty()) {
            return "No instance is running.";
        }
        return unfinished.stream()
                .flatMap(partition -> partition.fault().stream())
                .map(Problem::text)
                .findFirst()
                .orElse("");
    }

    private Optional<DeadLetter> letter() throws IOException {
        List<DeadLetter> ours = new ArrayList<>();
        operations.letters().forEachPage(DeadLetter.Filter.ALL, page -> {
            for (DeadLetter letter : page) {
                if (isOurs(letter)) {
                    ours.add(letter);
                }
            }
            return ours.isEmpty();
        });
        return ours.stream().findFirst();
    }

    private boolean isOurs(DeadLetter letter) throws IOException {
        return letter.sequenceNumber() > input.lastByPartition().getOrDefault(letter.partition(), Long.MAX_VALUE)
                && operations
                        .inFull(letter)
                        .filter(json ->
                                json.path("properties").path(PROPERTY).asText().equals(id))
                        .isPresent();
    }

    /** Empty unless it is a hub that we can look at. An output that cannot be shown must not keep the event from being sent. */
    private static Optional<HubMark> mark(Connections connections, PublishedFunction.Output output) {
        if (!output.kind().equals("eventhub") || output.place().contains("{")) {
            return Optional.empty();
        }
        try {
            HubClient client = connections.client(output.connection());
            return Optional.of(client.hub(output.place()).join().partitions())
                    .filter(ids -> ids.size() <= MOST_OUTPUT_PARTITIONS)
                    .map(ids -> HubMark.of(client, output.place(), ids));
        } catch (IllegalStateException | CompletionException outOfReach) {
            return Optional.empty();
        }
    }
}
