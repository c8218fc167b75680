package io.millrace.host.internal.function;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.fleet.Fleet;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.partition.Redrives;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.Redrive;
import io.millrace.host.internal.records.Stored;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries out operators' redrives for one function. One host at a time holds a request. It tries the letters of its own
 * partitions, and then leaves the request to the owner of another.
 */
final class Redriver {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration SAVE_INTERVAL = Duration.ofSeconds(1);

    /** A finished request is left this long for its command to read. */
    private static final Duration KEPT_FOR = Duration.ofHours(1);

    private final HostContext host;
    private final Environment env;
    private final LogFunction function;
    private final DeadLetters letters;
    private final Function<String, Optional<Redrives>> partitions;
    private final Runnable changed;
    private final Fault fault;
    private @Nullable Run running;
    private boolean paused;
    private boolean stopping;

    /** {@code partitions} gives those that this host runs. */
    Redriver(
            HostContext host, LogFunction function, Function<String, Optional<Redrives>> partitions, Runnable changed) {
        this.host = host;
        this.env = host.env();
        this.function = function;
        this.letters = function.letters().letters();
        this.partitions = partitions;
        this.changed = changed;
        this.fault = env.faults().about(function.name() + ", redrive");
    }

    void review(Fleet fleet) {
        paused = fleet.live().paused().contains(function.name());
        if (running != null) {
            running.review(fleet.live().redrives().containsKey(running.id));
        }
        if (running != null || stopping || paused) {
            return;
        }
        for (var entry : fleet.live().redrives().entrySet()) {
            Stored<Redrive> stored = entry.getValue();
            Redrive request = stored.value();
            if (request.done() && stored.modified().plus(KEPT_FOR).isBefore(fleet.storeTime())) {
                env.io().run(() -> host.app().removeRedrive(entry.getKey()));
            } else if (!request.done() && request.function().equals(function.name())) {
                boolean free = request.host().equals(fleet.self()) || !fleet.has(request.host());
                if (free
                        && (request.waitsFor() == null
                                || partitions.apply(request.waitsFor()).isPresent())) {
                    running = new Run(entry.getKey(), request.heldBy(fleet.self()), stored.version());
                    running.save(running::next);
                }
                // Later requests wait, or two hosts could try one letter at once.
                return;
            }
        }
    }

    /** Completes once the letter in hand is done, and the request is free for another host. */
    CompletableFuture<?> stop() {
        stopping = true;
        Run last = running;
        if (last == null) {
            return completedFuture(true);
        }
        last.review(true);
        return last.ended;
    }

    private final class Run {
        final String id;
        final CompletableFuture<Void> ended = new CompletableFuture<>();

        private final Queue<DeadLetter> page = new ArrayDeque<>();
        private final Set<Redrives> used = new LinkedHashSet<>();
        private Optional<String> cursor = Optional.of("");
        private Redrive progress;
        private String version;
        private long savedAt;
        private boolean cancelled;
        private @Nullable String otherPartition;
        private CompletableFuture<Void> pacing = completedFuture(null);

        Run(String id, Redrive claimed, String version) {
            this.id = id;
            this.progress = claimed;
            this.version = version;
        }

        /** A slow rate must hold up neither a stop nor the next request. */
        void review(boolean stillWanted) {
            cancelled |= !stillWanted;
            if (mustBreakOff()) {
                pacing.complete(null);
            }
        }

        void next() {
            while (!page.isEmpty() && isNotForUs(page.element())) {
                page.remove();
            }
            if (mustBreakOff()) {
                end(progress.leftTo(null));
            } else if (!page.isEmpty() && !pacing.isDone()) {
                Bugs.whenDone(pacing, unused -> next());
            } else if (!page.isEmpty() && env.loop().hasElapsed(SAVE_INTERVAL, savedAt)) {
                save(this::attempt);
            } else if (!page.isEmpty()) {
                attempt();
            } else if (cursor.isPresent()) {
                String from = cursor.get();
                io(() -> letters.page(progress.filter(), from), read -> {
                    page.addAll(read.letters());
                    cursor = read.next();
                    next();
                });
            } else {
                end(otherPartition == null ? progress.finished() : progress.leftTo(otherPartition));
            }
        }

        /** Goes on only if the request is still ours. A write in doubt may have happened, which a read tells. */
        void save(Runnable then) {
            Redrive state = progress;
            String expected = version;
            io(
                    () -> {
                        Optional<String> written = host.app().putRedrive(id, state, expected);
                        return written.isPresent()
                                ? written
                                : host.app()
                                        .redrive(id)
                                        .filter(found -> found.value().equals(state))
                                        .map(Stored::version);
                    },
                    written -> {
                        savedAt = env.loop().nanoTime();
                        version = written.orElse("");
                        (written.isPresent() ? then : (Runnable) this::release).run();
                    });
        }

        private boolean mustBreakOff() {
            return cancelled
                    || stopping
                    || paused
                    || !progress.host().equals(host.lease().id());
        }

        private boolean isNotForUs(DeadLetter letter) {
            if (id.equals(letter.redrive()) || letter.id().compareTo(progress.after()) <= 0) {
                return true;
            }
            boolean elsewhere = partitions.apply(letter.partition()).isEmpty();
            otherPartition = elsewhere && otherPartition == null ? letter.partition() : otherPartition;
            return elsewhere;
        }

        private void attempt() {
            DeadLetter letter = page.remove();
            pacing = env.loop().after(Duration.ofNanos((long) (1e9 / progress.perSecond())));
            Optional<Redrives> before = partitions.apply(letter.partition());
            io(() -> letters.content(letter), content -> {
                // If the partition has been away meanwhile, the letter may have been redriven there.
                Optional<Redrives> partition =
                        partitions.apply(letter.partition()).filter(now -> before.equals(Optional.of(now)));
                if (content.isEmpty() || partition.isEmpty()) {
                    otherPartition = content.isEmpty() ? otherPartition : letter.partition();
                    next();
                } else if (!partition.get().release(letter)) {
                    failed(letter.passedOver(id));
                } else {
                    Bugs.whenDone(
                            completedFuture(content.get().event())
                                    .thenCompose(original -> partition.get().call(letter, original)),
                            reply -> succeeded(letter, partition.get()),
                            failure -> failed(letter, failure));
                }
            });
        }

        private void succeeded(DeadLetter letter, Redrives partition) {
            progress = progress.tried(true);
            used.add(partition);
            fault.retry(() -> partition.remove(letter), removed -> next());
        }

        private void failed(DeadLetter letter, Throwable failure) {
            if (failure instanceof NotStarted) {
                otherPartition = letter.partition();
                next();
            } else {
                failed(letter.failedAgain(id, failure));
            }
        }

        private void failed(DeadLetter marked) {
            progress = progress.tried(false);
            io(() -> letters.update(marked), updated -> next());
        }

        /** The next run must not find a letter whose call has succeeded. */
        private void end(Redrive last) {
            List<CompletableFuture<Boolean>> settled =
                    used.stream().map(Redrives::settle).toList();
            Bugs.whenDone(
                    CompletableFuture.allOf(settled.toArray(CompletableFuture<?>[]::new)),
                    unused -> saveLast(
                            settled.stream().allMatch(CompletableFuture::join) ? last : progress.leftTo(null)));
        }

        private void saveLast(Redrive last) {
            progress = last;
            save(() -> {
                if (last.done()) {
                    LOG.log(
                            Level.INFO,
                            "%s: A redrive is done. %d succeeded, and %d failed and stay dead letters."
                                    .formatted(function.name(), last.succeeded(), last.failed()));
                }
                release();
            });
        }

        private void release() {
            running = null;
            ended.complete(null);
            if (progress.done() || cancelled) {
                changed.run();
            }
        }

        private <T> void io(Callable<T> work, Consumer<T> then) {
            fault.retry(() -> env.threads().letters().call(work), then);
        }
    }
}
