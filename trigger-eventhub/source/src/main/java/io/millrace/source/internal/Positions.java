package io.millrace.source.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.Subscription;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Loop;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.trigger.Place;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** Finds the checkpoint that stands for a place in a partition. That may open a link. */
record Positions(Loop loop, Source source) {
    private static final Duration PEEK_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration OLDEST_TIMEOUT = Duration.ofSeconds(10);

    CompletableFuture<Checkpoint> find(String partition, Place place) {
        return source.describe(partition)
                .thenCompose(kept -> kept.isEmpty()
                        ? completedFuture(atLast(kept))
                        : switch (place) {
                            case Place.Edge edge ->
                                edge == Place.Edge.START
                                        ? beforeOldest(partition, kept)
                                        : completedFuture(atLast(kept));
                            case Place.SequenceNumber at -> before(partition, at.number(), kept);
                            case Place.Time from ->
                                kept.lastEnqueuedTime().isBefore(from.time())
                                        ? completedFuture(atLast(kept))
                                        : peek(partition, StartPosition.fromTime(from.time()))
                                                .thenCompose(first -> before(partition, first.sequenceNumber(), kept));
                        });
    }

    /** At the event with this offset, for a checkpoint that was stored without its sequence number. */
    CompletableFuture<Checkpoint> atOffset(String partition, String offset) {
        return source.describe(partition).thenCompose(kept -> {
            if (kept.isEmpty() || offset.equals(kept.lastOffset())) {
                return completedFuture(atLast(kept));
            }
            return peek(partition, StartPosition.afterOffset(offset))
                    .thenApply(next -> Checkpoint.after(next.sequenceNumber() - 1, offset))
                    .exceptionallyCompose(
                            failure -> isRefused(failure) ? beforeOldest(partition, kept) : failedFuture(failure));
        });
    }

    /** Reads one event, which must exist. */
    CompletableFuture<WireEvent> peek(String partition, StartPosition start) {
        return peek(partition, start, PEEK_TIMEOUT);
    }

    /** Waits for one event, for as long as that takes. The link ends with the result, also if the caller ends that. */
    CompletableFuture<WireEvent> next(String partition, StartPosition start) {
        CompletableFuture<WireEvent> first = new CompletableFuture<>();
        Subscription link = source.open(partition, start, new Subscription.Listener() {
            @Override
            public void opened() {}

            @Override
            public void received(List<WireEvent> events) {
                first.complete(events.getFirst());
            }

            @Override
            public void failed(HubException failure) {
                first.completeExceptionally(failure);
            }
        });
        link.request(1);
        first.whenComplete((event, failure) -> link.close());
        return first;
    }

    private CompletableFuture<WireEvent> peek(String partition, StartPosition start, Duration timeout) {
        CompletableFuture<WireEvent> first = next(partition, start);
        loop.schedule(
                timeout,
                () -> first.completeExceptionally(new TimeoutException(
                        "The hub sent no event from partition " + partition + ", though it has some.")));
        return first;
    }

    /** The described beginning can be a hundred events too early, which would later be reported as expired. */
    private CompletableFuture<Checkpoint> beforeOldest(String partition, PartitionProperties kept) {
        return peek(partition, StartPosition.OLDEST, OLDEST_TIMEOUT)
                .thenApply(WireEvent::sequenceNumber)
                .exceptionallyCompose(failure -> Failures.unwrap(failure) instanceof TimeoutException
                        ? completedFuture(kept.firstSequenceNumber())
                        : failedFuture(failure))
                .thenApply(first -> Checkpoint.after(first - 1, Checkpoint.NO_OFFSET));
    }

    /** Just before the event with this number, or as near as the kept events reach. */
    private CompletableFuture<Checkpoint> before(String partition, long number, PartitionProperties kept) {
        if (number <= kept.firstSequenceNumber()) {
            return beforeOldest(partition, kept);
        }
        if (number > kept.lastSequenceNumber()) {
            return completedFuture(atLast(kept));
        }
        // With the previous event's offset, an SDK could resume from this checkpoint too.
        return peek(partition, StartPosition.fromSequenceNumber(number - 1))
                .thenApply(previous -> previous.sequenceNumber() == number - 1
                        ? Checkpoint.after(number - 1, previous.offset())
                                .movedTo(number - 1, previous.offset(), Optional.of(previous.enqueuedTime()))
                        : Checkpoint.after(previous.sequenceNumber() - 1, Checkpoint.NO_OFFSET))
                .exceptionallyCompose(
                        failure -> isRefused(failure) ? beforeOldest(partition, kept) : failedFuture(failure));
    }

    private static boolean isRefused(Throwable failure) {
        return HubException.kindOf(failure) == HubException.Kind.BAD_POSITION;
    }

    /** It has no anchor, since nothing promises that the described time is the event's own to the millisecond. */
    private static Checkpoint atLast(PartitionProperties kept) {
        return kept.lastSequenceNumber() < 0
                ? Checkpoint.after(-1, Checkpoint.NO_OFFSET)
                : Checkpoint.after(kept.lastSequenceNumber(), kept.lastOffset());
    }
}
