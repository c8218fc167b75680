package io.millrace.processor.internal.operator;

import static java.util.Objects.requireNonNull;

import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.engine.internal.Backoff;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.Checkpoint;
import io.millrace.ledger.internal.DeadLetters;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.ledger.internal.PublishedFunction;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.Source;
import io.millrace.processor.internal.partition.DeadLetterWriter;
import io.millrace.processor.internal.partition.Fence;
import io.millrace.processor.internal.partition.FirstCheckpoint;
import io.millrace.processor.internal.partition.HubEvent;
import io.millrace.processor.internal.partition.Positions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Moves a function's checkpoints on an operator's word. Call it on the loop. */
public final class Operator {
    private static final int TRIES = 5;

    /** The first event to be handled after a rewind. */
    public sealed interface Destination {
        enum Edge implements Destination {
            START,
            END
        }

        record Time(Instant time) implements Destination {}

        record SequenceNumber(long number) implements Destination {}
    }

    /** A checkpoint before and after. */
    public record Move(String partition, Checkpoint from, Checkpoint to) {}

    /** What a skipped event's dead letter gives as its error. */
    static final class Skipped extends RuntimeException {
        Skipped(String why) {
            super("Skipped by an operator. " + why, null, false, false);
        }
    }

    private final Environment env;
    private final PublishedFunction function;
    private final GroupLedger ledger;
    private final Source source;
    private final Positions positions;

    public Operator(Environment env, PublishedFunction function, Source source) {
        this.env = env;
        this.function = function;
        this.ledger = new GroupLedger(env.store(), function.group());
        this.source = source;
        this.positions = new Positions(env.loop(), source);
    }

    /** {@code moved} hears of each partition as soon as it is done, so that a failure halfway hides nothing. */
    public CompletableFuture<Void> rewind(Map<String, Destination> destinations, Consumer<Move> moved) {
        return new Loan(
                        env,
                        function,
                        List.copyOf(destinations.keySet()),
                        (partition, fence) -> patiently(() -> establish(partition, fence))
                                .thenCompose(old -> patiently(() -> positions
                                                .hub()
                                                .thenCompose(hub -> find(
                                                                partition, requireNonNull(destinations.get(partition)))
                                                        .thenApply(found -> found.with(
                                                                old.lineage().rewound(hub.createdAt())))))
                                        .thenCompose(target -> patiently(() -> fence.save(target)))
                                        .thenAccept(saved -> moved.accept(new Move(partition, old, saved)))))
                .run();
    }

    /** Makes a dead letter of a partition's oldest unfinished event, provided that it still follows this checkpoint. */
    public CompletableFuture<Void> skip(String partition, long after, String why, Consumer<Move> moved) {
        return new Loan(
                        env,
                        function,
                        List.of(partition),
                        (unused, fence) -> patiently(() -> establish(partition, fence))
                                .thenCompose(old -> blockingEvent(partition, old, after)
                                        .thenCompose(event -> patiently(() -> bury(partition, event, why))
                                                .thenCompose(buried ->
                                                        patiently(() -> fence.save(Positions.at(old, event)))))
                                        .thenAccept(saved -> moved.accept(new Move(partition, old, saved)))))
                .run();
    }

    private CompletableFuture<Checkpoint> establish(String partition, Fence fence) {
        return env.io()
                .call(() -> ledger.reader()
                        .orElseThrow(() -> new IOException(function.name() + " has never run. Start the app once.")))
                .thenApply(reader -> new FirstCheckpoint(env.io(), ledger, positions, reader.value(), ""))
                .thenCompose(first -> fence.establish(stored -> first.choose(partition, stored)));
    }

    private CompletableFuture<Checkpoint> find(String partition, Destination destination) {
        return switch (destination) {
            case Destination.Edge edge ->
                edge == Destination.Edge.START ? positions.oldest(partition) : positions.latest(partition);
            case Destination.Time at -> positions.from(partition, at.time());
            case Destination.SequenceNumber at -> positions.before(partition, at.number());
        };
    }

    private CompletableFuture<WireEvent> blockingEvent(String partition, Checkpoint checkpoint, long expected) {
        return patiently(positions::hub)
                .thenCombine(patiently(() -> source.describe(partition)), (hub, kept) -> {
                    boolean sameLog = checkpoint.lineage().hubCreatedAt().equals(Optional.of(hub.createdAt()));
                    if (checkpoint.sequenceNumber() != expected
                            || !sameLog
                            || expected + 1 < kept.firstSequenceNumber()
                            || expected >= kept.lastSequenceNumber()) {
                        throw new IllegalStateException(
                                "Event %d no longer blocks partition %s, so nothing was skipped. See 'millrace status'."
                                        .formatted(expected + 1, partition));
                    }
                    return StartPosition.fromSequenceNumber(expected + 1);
                })
                .thenCompose(start -> patiently(() -> positions.peek(partition, start)));
    }

    private CompletableFuture<Boolean> bury(String partition, WireEvent event, String why) {
        DeadLetters letters = new AppLedger(env.store(), function.app()).deadLetters(function.name());
        HubEvent skipped = new HubEvent(function.group().hub(), partition, event);
        Instant now = env.loop().now();
        return env.io()
                .run(() -> DeadLetterWriter.store(letters, skipped, new Skipped(why), 0, now))
                .thenApply(stored -> true);
    }

    /** Rides out a hiccup, but unlike a host gives up: a person is waiting. */
    private <T> CompletableFuture<T> patiently(Supplier<CompletableFuture<T>> attempt) {
        CompletableFuture<T> result = attempt.get();
        for (int failures = 1; failures < TRIES; failures++) {
            Duration wait = Backoff.INFRASTRUCTURE.after(failures, env.random());
            result = result.exceptionallyCompose(
                    failure -> env.loop().after(wait).thenCompose(unused -> attempt.get()));
        }
        return result;
    }
}
