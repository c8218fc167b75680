package io.millrace.host.internal.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Stores and removes one function's dead letters, and keeps their count. Each method makes one try. */
public final class LetterWriter {
    private static final Duration COUNT_DELAY = Duration.ofSeconds(1);

    private final Environment env;
    private final DeadLetters letters;
    private final String hub;
    private long uncounted;
    private CompletableFuture<?> counting = completedFuture(true);

    public LetterWriter(Environment env, DeadLetters letters, String hub) {
        this.env = env;
        this.letters = letters;
        this.hub = hub;
    }

    public DeadLetters letters() {
        return letters;
    }

    public CompletableFuture<Boolean> store(Incoming event, Throwable cause, int failures, Instant failedAt) {
        return store(
                DeadLetter.of(hub, event, cause, failures, failedAt),
                new DeadLetter.Content(event.original(), Failures.trace(cause)));
    }

    /** Gives whether there was none with its id. */
    public CompletableFuture<Boolean> store(DeadLetter letter, DeadLetter.Content content) {
        return change(1, () -> letters.add(letter, content));
    }

    public CompletableFuture<Boolean> remove(String id) {
        return change(-1, () -> letters.remove(id));
    }

    /** Writes the count now. It is only a guide, so a failure is let go. */
    public CompletableFuture<?> flush() {
        long change = uncounted;
        uncounted = 0;
        if (change != 0) {
            counting = counting.thenCompose(unused -> env.threads()
                    .letters()
                    .run(() -> letters.countChanged(change))
                    .handle((done, failure) -> true));
        }
        return counting;
    }

    private CompletableFuture<Boolean> change(int by, Callable<Boolean> write) {
        return env.threads().letters().call(write).thenApply(changed -> {
            if (changed && uncounted == 0) {
                env.loop().schedule(COUNT_DELAY, this::flush);
            }
            uncounted += changed ? by : 0;
            return changed;
        });
    }
}
