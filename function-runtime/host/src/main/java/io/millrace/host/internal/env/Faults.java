package io.millrace.host.internal.env;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Backoff;
import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** What is wrong on a host just now. Each fault is logged when it begins, and shows in health until it ends. */
public final class Faults {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration QUIET_TIME = Duration.ofSeconds(30);

    private final Loop loop;
    private final RandomGenerator random;
    private final Map<Fault, Problem> active = new LinkedHashMap<>();
    private final Map<Problem, Integer> sufferers = new HashMap<>();

    Faults(Loop loop, RandomGenerator random) {
        this.loop = loop;
        this.random = random;
    }

    /** Something that can be wrong with the app or one of its functions, which {@code subject} names. */
    public Fault about(String subject) {
        return new Fault(subject, true);
    }

    /** Something that can be wrong with a partition, whose own report is to show it. */
    public Fault aboutPartition(String subject) {
        return new Fault(subject, false);
    }

    public List<Problem> ofTheHost() {
        return active.entrySet().stream()
                .filter(fault -> fault.getKey().ofTheHost)
                .map(fault -> fault.getValue().after(fault.getKey().subject + ":"))
                .distinct()
                .toList();
    }

    public final class Fault {
        private final String subject;
        private final boolean ofTheHost;
        private OptionalLong loggedAt = OptionalLong.empty();

        /** Rises at each {@link #cancel}, which outdates the retries that were begun before. */
        private int round;

        private Fault(String subject, boolean ofTheHost) {
            this.ofTheHost = ofTheHost;
            this.subject = subject;
        }

        public Optional<Problem> problem() {
            return Optional.ofNullable(active.get(this));
        }

        /** A cause that many partitions share, or that repeats, is logged once. */
        public void raise(Problem problem) {
            if (problem.equals(active.get(this))) {
                return;
            }
            withdraw();
            active.put(this, problem);
            boolean isNew = sufferers.merge(problem, 1, Integer::sum) == 1;
            if (isNew && (loggedAt.isEmpty() || loop.hasElapsed(QUIET_TIME, loggedAt.getAsLong()))) {
                loggedAt = OptionalLong.of(loop.nanoTime());
                LOG.log(Level.WARNING, subject + ": " + problem.text());
            }
        }

        /** An exception that no store, hub or setting explains is a bug as well. */
        public void raise(Throwable failure) {
            Throwable cause = Failures.unwrap(failure);
            Problem problem = Problem.of(cause);
            if (!(cause instanceof Problem.Explained
                            || cause instanceof IOException
                            || cause instanceof TimeoutException)
                    && !problem.equals(active.get(this))) {
                Bugs.report(cause);
            }
            raise(problem);
        }

        public void clear() {
            if (active.containsKey(this) && loggedAt.isPresent()) {
                LOG.log(Level.INFO, subject + ": Working again.");
            }
            withdraw();
            loggedAt = OptionalLong.empty();
        }

        /** Ends the fault without a word, and every retry of it, because its subject has moved on. */
        public void cancel() {
            round++;
            withdraw();
        }

        /** Tries with back-off until it works or is cancelled, and is raised meanwhile. */
        public <T> void retry(Supplier<? extends CompletionStage<T>> attempt, Consumer<? super T> succeeded) {
            retry(attempt, succeeded, round, 1);
        }

        private <T> void retry(
                Supplier<? extends CompletionStage<T>> attempt,
                Consumer<? super T> succeeded,
                int begunIn,
                int number) {
            if (round != begunIn) {
                return;
            }
            Bugs.whenDone(
                    completedFuture(true).thenCompose(unused -> attempt.get()),
                    value -> {
                        if (round == begunIn) {
                            clear();
                            succeeded.accept(value);
                        }
                    },
                    failure -> {
                        if (round == begunIn) {
                            raise(failure);
                            loop.schedule(
                                    Backoff.INFRASTRUCTURE.after(number, random),
                                    () -> retry(attempt, succeeded, begunIn, number + 1));
                        }
                    });
        }

        private void withdraw() {
            Problem problem = active.remove(this);
            if (problem != null) {
                sufferers.computeIfPresent(problem, (unused, count) -> count == 1 ? null : count - 1);
            }
        }
    }
}
