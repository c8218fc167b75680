package io.millrace.processor.internal.env;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.Backoff;
import io.millrace.engine.internal.Failures;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What is wrong on a host just now. Each fault is logged when it begins, and shows in health until it ends. */
public final class Faults {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration QUIET_TIME = Duration.ofSeconds(30);

    private final Environment env;
    private final Map<Fault, String> active = new LinkedHashMap<>();
    private final Map<String, Integer> sufferers = new HashMap<>();

    public Faults(Environment env) {
        this.env = env;
    }

    /** Something that can be wrong with the app or one of its functions, which {@code subject} names. */
    public Fault about(String subject) {
        return new Fault(subject, true);
    }

    /** Something that can be wrong with a partition, whose own report is to show it. */
    public Fault aboutPartition(String subject) {
        return new Fault(subject, false);
    }

    public List<String> ofTheHost() {
        return active.entrySet().stream()
                .filter(fault -> fault.getKey().ofTheHost)
                .map(fault -> fault.getKey().subject + ": " + fault.getValue())
                .distinct()
                .toList();
    }

    public final class Fault {
        private final String subject;
        private final boolean ofTheHost;
        private OptionalLong loggedAt = OptionalLong.empty();

        private Fault(String subject, boolean ofTheHost) {
            this.ofTheHost = ofTheHost;
            this.subject = subject;
        }

        public Optional<String> message() {
            return Optional.ofNullable(active.get(this));
        }

        /** A cause that many partitions share, or that repeats, is logged once. */
        public void raise(String message) {
            if (message.equals(active.get(this))) {
                return;
            }
            withdraw();
            active.put(this, message);
            boolean isNew = sufferers.merge(message, 1, Integer::sum) == 1;
            if (isNew && (loggedAt.isEmpty() || env.loop().hasElapsed(QUIET_TIME, loggedAt.getAsLong()))) {
                loggedAt = OptionalLong.of(env.loop().nanoTime());
                LOG.log(Level.WARNING, subject + ": " + message);
            }
        }

        public void clear() {
            if (active.containsKey(this) && loggedAt.isPresent()) {
                LOG.log(Level.INFO, subject + ": Working again.");
            }
            withdraw();
            loggedAt = OptionalLong.empty();
        }

        /** Ends the fault without a word, because its subject is gone. */
        public void withdraw() {
            String message = active.remove(this);
            if (message != null) {
                sufferers.computeIfPresent(message, (unused, count) -> count == 1 ? null : count - 1);
            }
        }

        /** Tries with back-off until it works, and is raised meanwhile. The result never completes once it is not {@code wanted}. */
        public <T> CompletableFuture<T> retry(BooleanSupplier wanted, Supplier<CompletableFuture<T>> attempt) {
            CompletableFuture<T> result = new CompletableFuture<>();
            retry(wanted, attempt, result, 1);
            return result;
        }

        private <T> void retry(
                BooleanSupplier wanted,
                Supplier<CompletableFuture<T>> attempt,
                CompletableFuture<T> result,
                int number) {
            if (!wanted.getAsBoolean()) {
                withdraw();
                return;
            }
            completedFuture(true).thenCompose(unused -> attempt.get()).whenComplete((value, failure) -> {
                if (!wanted.getAsBoolean()) {
                    withdraw();
                } else if (failure == null) {
                    clear();
                    result.complete(value);
                } else {
                    raise(Failures.message(failure));
                    env.loop()
                            .schedule(
                                    Backoff.INFRASTRUCTURE.after(number, env.random()),
                                    () -> retry(wanted, attempt, result, number + 1));
                }
            });
        }
    }
}
