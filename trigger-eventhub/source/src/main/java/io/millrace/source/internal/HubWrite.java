package io.millrace.source.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.KeyHash;
import io.millrace.common.internal.Failures;
import io.millrace.source.internal.HubSink.Item;
import io.millrace.spi.Sink.Answer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One write of a {@link HubSink}. Its events go in one batch for each partition where that can be told, and otherwise in one for each key.
 * Use it on the loop.
 */
final class HubWrite {
    /** A link has credit for a few hundred batches, which all of a sink's routes share. */
    private static final int BATCHES_AT_ONCE = 64;

    /** Events that go together, and their places in the write. With no {@code partition}, the service chooses by the {@code key}. */
    private record Batch(
            @Nullable String partition, @Nullable String key, List<byte[]> events, List<Integer> places) {
        Batch part(int from, int to) {
            return new Batch(partition, key, events.subList(from, to), places.subList(from, to));
        }
    }

    private final HubSink sink;
    private final Queue<Batch> unsent;
    private final Answer[] answers;

    HubWrite(HubSink sink, List<Item> items) {
        this.sink = sink;
        this.unsent = new ArrayDeque<>(batches(items));
        this.answers = new Answer[items.size()];
    }

    CompletableFuture<List<Answer>> send() {
        return CompletableFuture.allOf(Stream.generate(this::sendWhileAnyIsLeft)
                        .limit(Math.min(BATCHES_AT_ONCE, unsent.size()))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(unused -> Arrays.asList(answers));
    }

    private Collection<Batch> batches(List<Item> items) {
        List<String> partitions =
                items.getFirst().slot() < 0 ? List.of() : sink.client().partitionsForKeys(sink.hub());
        Map<@Nullable String, Batch> byDestination = new LinkedHashMap<>();
        for (int place = 0; place < items.size(); place++) {
            Item item = items.get(place);
            String partition = partitions.isEmpty()
                    ? item.partition()
                    : partitions.get(KeyHash.partitionOfSlot(item.slot(), partitions.size()));
            String destination = partition == null ? item.key() : partition;
            Batch batch = byDestination.get(destination);
            if (batch == null) {
                batch = new Batch(partition, item.key(), new ArrayList<>(), new ArrayList<>());
                byDestination.put(destination, batch);
            }
            batch.events().add(item.event());
            batch.places().add(place);
        }
        return byDestination.values();
    }

    /** Once one has failed the rest would too, each after its own wait. */
    private CompletableFuture<?> sendWhileAnyIsLeft() {
        Batch next = unsent.poll();
        return next == null
                ? completedFuture(true)
                : send(next)
                        .thenComposeAsync(
                                last -> {
                                    while (last instanceof Answer.Failed && !unsent.isEmpty()) {
                                        answer(unsent.remove(), last);
                                    }
                                    return sendWhileAnyIsLeft();
                                },
                                sink.client().loop());
    }

    /** Gives the answer for its last event. */
    private CompletableFuture<Answer> send(Batch batch) {
        return (batch.partition() == null
                        ? sink.client().send(sink.hub(), batch.key(), batch.events())
                        : sink.client().sendToPartition(sink.hub(), batch.partition(), batch.events()))
                .thenApply(sent -> answer(batch, Answer.WRITTEN))
                .exceptionallyCompose(failure -> {
                    if (!HubException.isAboutTheMessage(failure)) {
                        // Even a wrong key or a missing hub is worth waiting out: an operator can mend it, and no
                        // output is lost.
                        return completedFuture(answer(batch, new Answer.Failed(failure)));
                    }
                    return batch.events().size() == 1
                            ? completedFuture(answer(batch, new Answer.Refused(Failures.message(failure))))
                            : sendInHalves(batch);
                });
    }

    /** A hub refuses a batch as a whole, and does not say for which event. */
    private CompletableFuture<Answer> sendInHalves(Batch batch) {
        int size = batch.events().size();
        Batch second = batch.part(size / 2, size);
        return send(batch.part(0, size / 2))
                .thenCompose(first ->
                        first instanceof Answer.Failed ? completedFuture(answer(second, first)) : send(second));
    }

    private Answer answer(Batch batch, Answer answer) {
        batch.places().forEach(place -> answers[place] = answer);
        return answer;
    }
}
