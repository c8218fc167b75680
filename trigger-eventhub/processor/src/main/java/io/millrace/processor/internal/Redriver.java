package io.millrace.processor.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.WireEvent;
import io.millrace.engine.internal.Failures;
import io.millrace.ledger.internal.DeadLetter;
import io.millrace.ledger.internal.DeadLetters;
import io.millrace.ledger.internal.Redrive;
import io.millrace.ledger.internal.Stored;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.Faults.Fault;
import io.millrace.processor.internal.fleet.Fleet;
import io.millrace.processor.internal.partition.HubEvent;
import io.millrace.processor.internal.partition.PartitionContext;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Carries out operators' redrives for one function: one at a time, on whichever host claims the request. */
final class Redriver {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration SAVE_INTERVAL = Duration.ofSeconds(1);

    /** A finished request is left this long for its command to read. */
    private static final Duration KEPT_FOR = Duration.ofHours(1);

    private final PartitionContext context;
    private final Environment env;
    private final DeadLetters letters;
    private final Fault fault;
    private CompletableFuture<?> running = completedFuture(true);
    private boolean paused;
    private boolean stopping;

    Redriver(PartitionContext context) {
        this.context = context;
        this.env = context.env();
        this.letters = context.app().deadLetters(context.function());
        this.fault = context.faults().about(context.function() + ", redrive");
    }

    void review(Fleet fleet) {
        paused = fleet.live().paused().contains(context.function());
        if (!running.isDone() || stopping || paused) {
            return;
        }
        for (var entry : fleet.live().redrives().entrySet()) {
            Stored<Redrive> stored = entry.getValue();
            Redrive request = stored.value();
            if (request.done() && stored.modified().plus(KEPT_FOR).isBefore(fleet.storeTime())) {
                env.io().run(() -> context.app().removeRedrive(entry.getKey()));
            } else if (!request.done() && request.function().equals(context.function())) {
                if (request.host().equals(fleet.self()) || !fleet.has(request.host())) {
                    running = new Run(entry.getKey(), request.heldBy(fleet.self()), stored.version()).start();
                }
                // Later requests wait, or two hosts could try one letter at once.
                return;
            }
        }
    }

    /** Completes once the letter in hand is done, and the request is free for another host. */
    CompletableFuture<?> stop() {
        stopping = true;
        return running;
    }

    private final class Run {
        private final String id;
        private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        private Redrive progress;
        private String version;
        private long savedAt;

        Run(String id, Redrive claimed, String version) {
            this.id = id;
            this.progress = claimed;
            this.version = version;
        }

        CompletableFuture<Boolean> start() {
            save(
                    progress,
                    () -> io(() -> letters.list(progress.filter()))
                            .thenAccept(all -> next(all.stream()
                                    .filter(letter -> letter.id().compareTo(progress.after()) > 0)
                                    .iterator())));
            return ended;
        }

        private void next(Iterator<DeadLetter> rest) {
            if (!rest.hasNext()
                    || stopping
                    || paused
                    || !progress.host().equals(context.membership().id())) {
                save(rest.hasNext() ? progress.heldBy("") : progress.finished(), () -> {
                    LOG.log(
                            Level.INFO,
                            "%s: A redrive %s. %d succeeded, and %d failed and stay dead letters."
                                    .formatted(
                                            context.function(),
                                            rest.hasNext() ? "is interrupted, and will go on" : "is done",
                                            progress.succeeded(),
                                            progress.failed()));
                    ended.complete(true);
                });
            } else if (env.loop().hasElapsed(SAVE_INTERVAL, savedAt)) {
                save(progress, () -> attempt(rest));
            } else {
                attempt(rest);
            }
        }

        private void attempt(Iterator<DeadLetter> rest) {
            DeadLetter letter = rest.next();
            CompletableFuture<Void> paced = env.loop().after(Duration.ofNanos((long) (1e9 / progress.perSecond())));
            io(() -> letters.content(letter))
                    .thenCompose(content -> content.isEmpty() ? completedFuture(true) : call(letter, content.get()))
                    .thenCompose(unused -> paced)
                    .thenRun(() -> next(rest));
        }

        private CompletableFuture<Boolean> call(DeadLetter letter, DeadLetter.Content content) {
            return context.dispatcher()
                    .callOnce(new HubEvent(letter.hub(), letter.partition(), new WireEvent(content.event())))
                    .handle((unused, failure) -> {
                        progress = progress.tried(letter, failure == null);
                        return io(() -> failure == null
                                ? letters.remove(letter)
                                : letters.update(letter.failedAgain(Failures.describe(failure))));
                    })
                    .thenCompose(stored -> stored);
        }

        /** Goes on only if the request is still ours. A write in doubt may have happened, which a read tells. */
        private void save(Redrive state, Runnable next) {
            String expected = version;
            io(() -> {
                        Optional<String> written = context.app().putRedrive(id, state, expected);
                        return written.isPresent()
                                ? written
                                : context.app()
                                        .redrive(id)
                                        .filter(found -> found.value().equals(state))
                                        .map(Stored::version);
                    })
                    .thenAccept(written -> {
                        savedAt = env.loop().nanoTime();
                        version = written.orElse("");
                        if (written.isPresent()) {
                            next.run();
                        } else {
                            ended.complete(false);
                        }
                    });
        }

        private <T> CompletableFuture<T> io(Callable<T> work) {
            return fault.retry(() -> true, () -> env.io().call(work));
        }
    }
}
