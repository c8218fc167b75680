package io.millrace.host.internal.view;

import static java.util.Objects.requireNonNull;

import io.millrace.common.internal.Problem;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.host.internal.view.FunctionView.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Keeps the length of one function's queue fresh. A queue that hangs holds its caller up only briefly. */
final class QueueLength {
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration OVERDUE = Duration.ofSeconds(5);
    private static final Duration GIVEN_UP_INTERVAL = Duration.ofSeconds(30);

    private final LeasedMessages queue;
    private Optional<FunctionView.Queue> latest = Optional.empty();
    private Optional<Fault> fault =
            Optional.of(new Fault(Problem.of("Its queue has not answered yet."), Fault.Kind.UNREAD));
    private @Nullable FutureTask<FunctionView.Queue> asked;
    private Duration askedAt = Duration.ZERO;
    private Duration givenUpDueAt = Duration.ZERO;

    QueueLength(LeasedMessages queue) {
        this.queue = queue;
    }

    void ask(Duration now) {
        if (asked == null) {
            Optional<Long> givenUp =
                    latest.filter(unused -> now.compareTo(givenUpDueAt) < 0).map(FunctionView.Queue::givenUp);
            givenUpDueAt = givenUp.isEmpty() ? now.plus(GIVEN_UP_INTERVAL) : givenUpDueAt;
            askedAt = now;
            asked = new FutureTask<>(
                    () -> new FunctionView.Queue(queue.length(), givenUp.isPresent() ? givenUp.get() : countGivenUp()));
            Thread.startVirtualThread(asked);
        }
    }

    /** Waits a moment for what was asked. */
    void collect(Duration now) throws InterruptedException {
        try {
            latest = Optional.of(
                    requireNonNull(asked).get(now.equals(askedAt) ? PATIENCE.toMillis() : 0, TimeUnit.MILLISECONDS));
            asked = null;
            fault = Optional.empty();
        } catch (ExecutionException failure) {
            asked = null;
            fault = Optional.of(new Fault(Problem.of(failure), Fault.Kind.UNREACHABLE));
        } catch (TimeoutException late) {
            if (now.minus(askedAt).compareTo(OVERDUE) >= 0) {
                fault = Optional.of(new Fault(
                        Problem.of("Its queue has not answered for " + Words.rounded(now.minus(askedAt)) + "."),
                        Fault.Kind.UNREACHABLE));
            }
        }
    }

    Optional<FunctionView.Queue> latest() {
        return latest;
    }

    Optional<Fault> fault() {
        return fault;
    }

    /** A role may cover the queue but not its poison queue, and that must not keep the app asleep. */
    private long countGivenUp() {
        try {
            return queue.givenUp();
        } catch (IOException unreadable) {
            return 0;
        }
    }
}
