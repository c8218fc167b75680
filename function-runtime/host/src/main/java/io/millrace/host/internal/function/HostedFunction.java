package io.millrace.host.internal.function;

import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Handler;
import io.millrace.host.internal.delivery.Effects;
import io.millrace.host.internal.partition.PartitionObserver;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Requests;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.state.internal.keys.Keys;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;

/**
 * A function, and where its events come from.
 *
 * @param handler makes the function, on a user thread; it is called again for as long as it throws
 * @param threads where its calls begin, if not where all other user code runs
 * @param exactlyOnce empty if its events may take effect more than once
 */
public record HostedFunction(
        FunctionPolicy policy,
        Trigger trigger,
        Callable<Handler> handler,
        Optional<Executor> threads,
        PartitionObserver observer,
        Settings settings,
        Optional<Effects> exactlyOnce) {
    /**
     * What concerns the function's records rather than its calls.
     *
     * @param resumes false to begin at {@code start} whenever a partition is not handed over, whatever its checkpoint says
     * @param replaces the {@code app/function} whose consumer group this may take over, or empty
     * @param keepsRunning why the app needs an instance even when no event waits
     */
    public record Settings(
            Start start,
            boolean resumes,
            String replaces,
            Optional<Duration> deadLetterRetention,
            Optional<String> keepsRunning,
            List<PublishedFunction.Output> outputs) {
        public static final Settings DEFAULTS = startingAt(Start.Fixed.OLDEST);

        public static Settings startingAt(Start start) {
            return new Settings(start, true, "", Optional.empty(), Optional.empty(), List.of());
        }
    }

    public static HostedFunction plain(FunctionPolicy policy, Trigger trigger, Handler handler) {
        return new HostedFunction(
                policy,
                trigger,
                () -> handler,
                Optional.empty(),
                PartitionObserver.NONE,
                Settings.DEFAULTS,
                Optional.empty());
    }

    public HostedFunction with(Settings other) {
        return new HostedFunction(policy, trigger, handler, threads, observer, other, exactlyOnce);
    }

    public HostedFunction committing(Effects effects) {
        return new HostedFunction(
                effects.state().map(Keys::keyOf).map(policy::with).orElse(policy),
                trigger,
                handler,
                threads,
                observer,
                settings,
                Optional.of(effects));
    }

    /** The further logs of a join. */
    public List<PartitionedLog> joined() {
        return exactlyOnce.map(Effects::joined).orElse(List.of());
    }

    public Group group() {
        return trigger.group();
    }

    PublishedFunction describedIn(String app) {
        return new PublishedFunction(
                app,
                name(),
                trigger.connection(),
                group(),
                false,
                trigger.description().orElse(null),
                settings.keepsRunning()
                        .or(() -> trigger instanceof Requests requests ? requests.keepsRunning() : Optional.empty())
                        .orElse(null),
                exactlyOnce
                        .filter(effects ->
                                effects.state().isPresent() && !effects.memory().isOnDisk())
                        .map(effects -> effects.memory().limit())
                        .orElse(null),
                joined().stream()
                        .map(log -> new PublishedFunction.Joined(log.connection(), log.group()))
                        .toList(),
                exactlyOnce.map(Effects::writesTo).orElse(List.of()),
                settings.outputs());
    }

    public String name() {
        return policy.name();
    }
}
