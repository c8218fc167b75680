package io.millrace.processor.internal;

import io.millrace.engine.internal.FunctionPolicy;
import io.millrace.engine.internal.Handler;
import io.millrace.ledger.internal.Group;
import io.millrace.processor.internal.env.Source;
import io.millrace.processor.internal.partition.PartitionObserver;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;

/**
 * A function, and the consumer group that it reads.
 *
 * @param connection the name of the group's connection, for the command line
 * @param handler makes the function, on a user thread; it is called again for as long as it throws
 * @param threads where its calls begin, if not where all other user code runs
 */
public record HostedFunction(
        FunctionPolicy policy,
        Group group,
        String connection,
        Source source,
        Callable<Handler> handler,
        Optional<Executor> threads,
        PartitionObserver observer,
        Settings settings) {
    /**
     * What concerns the function's records rather than its calls.
     *
     * @param replaces the {@code app/function} whose consumer group this may take over, or empty
     * @param legacyPrefix the blob prefix of an EventProcessorHost whose checkpoints to start from
     */
    public record Settings(Start start, String replaces, String legacyPrefix, Optional<Duration> deadLetterRetention) {
        public static final Settings DEFAULTS = new Settings(Start.Fixed.OLDEST, "", "", Optional.empty());
    }

    public HostedFunction with(Settings other) {
        return new HostedFunction(policy, group, connection, source, handler, threads, observer, other);
    }

    public String name() {
        return policy.name();
    }
}
