package io.millrace.processor.internal.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.Subscription;
import io.millrace.engine.internal.Loop;
import io.millrace.ledger.internal.Checkpoint;
import io.millrace.processor.internal.env.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Finds the checkpoint that stands for a place in a partition. All but {@link #oldest} and {@link #latest} may open a link. */
public final class Positions {
    private static final Duration PEEK_TIMEOUT = Duration.ofSeconds(30);

    private final Loop loop;
    private final Source source;
    private CompletableFuture<?> latestRead = completedFuture(true);
    private @Nullable CompletableFuture<HubProperties> nextRead;

    public Positions(Loop loop, Source source) {
        this.loop = loop;
        this.source = source;
    }

    /** The hub as it is after this call. Partitions that ask together share one read, since the service has a quota. */
    public CompletableFuture<HubProperties> hub() {
        if (nextRead != null) {
            return nextRead;
        }
        CompletableFuture<Void> turn = new CompletableFuture<>();
        CompletableFuture<HubProperties> read = turn.thenCompose(unused -> source.describe());
        CompletableFuture<?> earlier = latestRead;
        nextRead = read;
        latestRead = read;
        earlier.whenComplete((value, failure) -> {
            nextRead = null;
            turn.complete(null);
        });
        return read;
    }

    public CompletableFuture<Checkpoint> oldest(String partition) {
        return source.describe(partition).thenApply(Positions::beforeFirst);
    }

    public CompletableFuture<Checkpoint> latest(String partition) {
        return source.describe(partition).thenApply(Positions::atLast);
    }

    /** Just before the first event that was enqueued at this time or later. */
    public CompletableFuture<Checkpoint> from(String partition, Instant time) {
        return source.describe(partition)
                .thenCompose(kept -> kept.isEmpty() || kept.lastEnqueuedTime().isBefore(time)
                        ? completedFuture(atLast(kept))
                        : peek(partition, StartPosition.fromTime(time))
                                .thenCompose(first -> before(partition, first.sequenceNumber())));
    }

    /** Just before the event with this number, or as near as the kept events reach. */
    public CompletableFuture<Checkpoint> before(String partition, long sequenceNumber) {
        return source.describe(partition).thenCompose(kept -> {
            if (sequenceNumber <= kept.firstSequenceNumber()) {
                return completedFuture(beforeFirst(kept));
            }
            if (sequenceNumber > kept.lastSequenceNumber()) {
                return completedFuture(atLast(kept));
            }
            // With the previous event's offset, an SDK could resume from this checkpoint too.
            return peek(partition, StartPosition.fromSequenceNumber(sequenceNumber - 1))
                    .thenApply(previous -> {
                        Checkpoint unanchored = Checkpoint.after(sequenceNumber - 1, Checkpoint.NO_OFFSET);
                        return previous.sequenceNumber() == sequenceNumber - 1 ? at(unanchored, previous) : unanchored;
                    });
        });
    }

    /** At the event with this offset, for a checkpoint that was stored without its sequence number. */
    public CompletableFuture<Checkpoint> atOffset(String partition, String offset) {
        return source.describe(partition).thenCompose(kept -> {
            if (kept.isEmpty() || offset.equals(Checkpoint.NO_OFFSET)) {
                return completedFuture(beforeFirst(kept));
            }
            if (offset.equals(kept.lastOffset())) {
                return completedFuture(atLast(kept));
            }
            return peek(partition, StartPosition.afterOffset(offset))
                    .thenApply(next -> Checkpoint.after(next.sequenceNumber() - 1, offset))
                    .exceptionallyCompose(failure -> HubException.kindOf(failure) == HubException.Kind.BAD_POSITION
                            ? completedFuture(beforeFirst(kept))
                            : failedFuture(failure));
        });
    }

    /** Reads one event, which must exist. */
    public CompletableFuture<WireEvent> peek(String partition, StartPosition start) {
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
        loop.schedule(
                PEEK_TIMEOUT,
                () -> first.completeExceptionally(new TimeoutException(
                        "The hub sent no event from partition " + partition + ", though it has some.")));
        return first.whenComplete((event, failure) -> link.close());
    }

    /** Moves a checkpoint on to an event. */
    public static Checkpoint at(Checkpoint earlier, WireEvent event) {
        return earlier.movedTo(event.sequenceNumber(), event.offset(), Optional.of(event.enqueuedTime()));
    }

    static Checkpoint beforeFirst(PartitionProperties kept) {
        return kept.isEmpty() ? atLast(kept) : Checkpoint.after(kept.firstSequenceNumber() - 1, Checkpoint.NO_OFFSET);
    }

    /** Unanchored, since nothing promises that the described time is the event's own to the millisecond. */
    private static Checkpoint atLast(PartitionProperties kept) {
        return kept.lastSequenceNumber() < 0
                ? Checkpoint.after(-1, Checkpoint.NO_OFFSET)
                : Checkpoint.after(kept.lastSequenceNumber(), kept.lastOffset());
    }
}
