package io.millrace.host.internal.partition;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Tells the app that it has gained a partition, and later that it has lost it: in that order, and each on a user thread. */
final class Assignment {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration SLOW = Duration.ofSeconds(30);
    private static final Duration AFTER_THE_DRAIN = Duration.ofSeconds(2);

    private final HostContext host;
    private final LogFunction function;
    private final String partition;

    /** The observer's last {@code assigned} call, until {@code revoked} has been started. */
    private @Nullable CompletableFuture<?> assigned;

    private long assignedAt;

    Assignment(HostContext host, LogFunction function, String partition) {
        this.host = host;
        this.function = function;
        this.partition = partition;
    }

    CompletableFuture<Boolean> assign() {
        assignedAt = host.env().loop().nanoTime();
        assigned = host.env().userCode().run(() -> function.observer().assigned(partition));
        return assigned.handle((unused, failure) -> {
            if (failure != null) {
                throw new Problem.Refusal("An observer of PartitionAssigned failed.", failure);
            }
            return true;
        });
    }

    Optional<Problem> problem() {
        return assigned != null && !assigned.isDone() && host.env().loop().hasElapsed(SLOW, assignedAt)
                ? Optional.of(Problem.of(
                        "An observer of PartitionAssigned has not returned, and no call starts until it does."))
                : Optional.empty();
    }

    /** It never fails, and waits for no observer for ever. */
    CompletableFuture<?> revoke(boolean lost) {
        CompletableFuture<?> earlier = assigned;
        assigned = null;
        if (earlier == null) {
            return completedFuture(true);
        }
        CompletableFuture<?> observed = earlier.handle((value, failure) -> true)
                .thenCompose(unused ->
                        host.env().userCode().run(() -> function.observer().revoked(partition, lost)))
                .exceptionally(failure -> {
                    LOG.log(
                            Level.WARNING,
                            function.subject(partition) + ": An observer of PartitionRevoked failed. "
                                    + Failures.trace(failure));
                    return null;
                });
        return CompletableFuture.anyOf(
                observed, host.env().loop().after(host.drainTime().plus(AFTER_THE_DRAIN)));
    }
}
