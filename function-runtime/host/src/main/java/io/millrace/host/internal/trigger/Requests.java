package io.millrace.host.internal.trigger;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.AppRecords;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Single calls that come when they come, such as HTTP requests or a timer's. Use it on the host's loop. */
public non-sealed interface Requests extends Trigger {
    /** What the host does for the trigger. */
    interface Caller {
        /**
         * Calls the function once, from any thread. It completes on the loop with the call's reply, once its outputs are written. It fails
         * with {@link NotStarted} if the function is paused, or if the instance is stopping or has lost its lease.
         */
        CompletableFuture<Optional<Object>> call(Incoming event);

        Environment environment();

        AppRecords app();

        /** This host's id among the app's members, or empty while it may claim nothing. */
        String leasedAs();

        /** False while a call runs, even one that has been given up on and ignores its interrupt. */
        boolean isIdle();
    }

    /** Whether a call must not run on a host that may have been replaced. */
    boolean isExclusive();

    /** It may be called again after {@link #stop}. */
    void start(Caller caller);

    /** Completes once the trigger has dealt with the ends of its last calls. */
    CompletableFuture<?> stop();

    /** Why the app needs an instance at all times, if it does for this trigger. */
    default Optional<String> keepsRunning() {
        return Optional.empty();
    }
}
