package io.millrace.host.internal.function;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.fleet.Fleet;
import io.millrace.host.internal.partition.HostContext;
import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.Redrive;
import io.millrace.host.internal.records.Stored;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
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
    private final Function<String, Optional<LaneRunner>> lanes;
    private final Runnable changed;
    private final Fault fault;
    private @Nullable Run running;
    private boolean paused;
    private boolean stopping;

    /** {@code lanes} gives a partition's lane if this host runs it. */
    Redriver(HostContext host, LogFunction function, Function<String, Optional<LaneRunner>> lanes, Runnable changed) {
        this.host = host;
        this.env = host.env();
        this.function = function;
        this.letters = function.letters().letters();
        this.lanes = lanes;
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
                                || lanes.apply(request.waitsFor()).isPresent())) {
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
            boolean elsewhere = lanes.apply(letter.partition()).isEmpty();
            otherPartition = elsewhere && otherPartition == null ? letter.partition() : otherPartition;
            return elsewhere;
        }

        private void attempt() {
            DeadLetter letter = page.remove();
            pacing = env.loop().after(Duration.ofNanos((long) (1e9 / progress.perSecond())));
            io(() -> letters.content(letter), content -> {
                Optional<LaneRunner> lane = lanes.apply(letter.partition());
                if (content.isEmpty() || lane.isEmpty()) {
                    otherPartition = content.isEmpty() ? otherPartition : letter.partition();
                    next();
                } else if (!lane.get().releaseLetter(letter.sequenceNumber())) {
                    failed(letter.passedOver(id));
                } else {
                    Incoming event =
                            function.log().restore(letter, content.get().event());
                    Bugs.whenDone(
                            lane.get().callOnce(event), reply -> succeeded(event), failure -> failed(letter, failure));
                }
            });
        }

        private void succeeded(Incoming event) {
            progress = progress.tried(true);
            fault.retry(() -> function.letters().remove(event), removed -> next());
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

        private void end(Redrive last) {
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
