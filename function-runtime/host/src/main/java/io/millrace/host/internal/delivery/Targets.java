package io.millrace.host.internal.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Loop;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.host.internal.trigger.NumberedSink;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The partitions of the logs that a function's outputs go to. It belongs to the loop. */
final class Targets {
    private static final Duration FRESH_FOR = Duration.ofSeconds(30);

    private static final class Known {
        CompletableFuture<List<String>> partitions = failedFuture(new NotStarted());
        long askedAt;
    }

    private final Loop loop;
    private final Map<NumberedSink<?>, Known> bySink = new HashMap<>();

    Targets(Loop loop) {
        this.loop = loop;
    }

    /** Once it has had an answer, it waits for no other. */
    CompletableFuture<List<String>> of(NumberedSink<?> sink) {
        Known known = bySink.computeIfAbsent(sink, unused -> new Known());
        if (known.partitions.isCompletedExceptionally()) {
            known.askedAt = loop.nanoTime();
            known.partitions = sink.partitions();
        } else if (loop.hasElapsed(FRESH_FOR, known.askedAt)) {
            known.askedAt = loop.nanoTime();
            Bugs.whenDone(
                    sink.partitions(), latest -> known.partitions = completedFuture(latest), reportedBySends -> {});
        }
        return known.partitions;
    }
}
