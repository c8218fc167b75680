package io.millrace.processor.internal.partition;

import io.millrace.engine.internal.Failures;
import io.millrace.engine.internal.Incoming;
import io.millrace.ledger.internal.DeadLetter;
import io.millrace.ledger.internal.DeadLetters;
import io.millrace.processor.internal.env.Faults.Fault;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Stores one partition's dead letters, trying until the store takes them. */
public final class DeadLetterWriter {
    private final PartitionContext context;
    private final Fault fault;
    private boolean open = true;

    DeadLetterWriter(PartitionContext context, String partition) {
        this.context = context;
        this.fault = context.faults().aboutPartition(context.subject(partition));
    }

    /** Blocks until the letter is stored. */
    public static void store(DeadLetters letters, HubEvent event, Throwable cause, int failures, Instant now)
            throws IOException {
        letters.add(
                new DeadLetter(
                        event.hub(),
                        event.partition(),
                        event.sequenceNumber(),
                        event.enqueuedTime().toEpochMilli(),
                        now.toEpochMilli(),
                        failures,
                        Failures.describe(cause)),
                new DeadLetter.Content(event.original(), Failures.trace(cause)));
    }

    CompletableFuture<?> write(Incoming event, Throwable cause, int failures) {
        DeadLetters letters = context.app().deadLetters(context.function());
        Instant now = context.env().loop().now();
        return fault.retry(
                        () -> open,
                        () -> context.env()
                                .deadLetterIo()
                                .run(() -> store(letters, (HubEvent) event, cause, failures, now)))
                .thenRun(() -> context.observer().deadLettered(event.partition()));
    }

    Optional<String> fault() {
        return fault.message().map(cause -> "A dead letter cannot be stored, so the checkpoint waits. " + cause);
    }

    void close() {
        open = false;
        fault.withdraw();
    }
}
