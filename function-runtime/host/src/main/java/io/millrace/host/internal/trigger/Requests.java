package io.millrace.host.internal.trigger;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.AppRecords;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Single calls that come when they come, such as HTTP requests or a timer's. Use it on the host's loop. */
public non-sealed interface Requests extends Trigger {
    /** What the host does for the trigger. */
    interface Caller {
        /**
         * Calls the function once, from any thread. It completes with the call's reply once its outputs are written, and fails
         * with {@link NotStarted} if the function is paused or the instance is stopping.
         */
        CompletableFuture<Optional<Object>> call(Incoming event);

        Environment environment();

        AppRecords app();

        /** This host's id among the app's members, or empty while no other need respect what it claims. */
        String leasedAs();
    }

    /** Whether a call must not start on a host that may have been replaced. */
    boolean isExclusive();

    void start(Caller caller);

    /** Completes once the trigger has recorded how its last calls ended. */
    CompletableFuture<?> stop();

    /** When the app must next have an instance, if that can be known. It blocks. */
    default Optional<Instant> nextDue(AppRecords app, Instant now) throws IOException {
        return Optional.empty();
    }
}
