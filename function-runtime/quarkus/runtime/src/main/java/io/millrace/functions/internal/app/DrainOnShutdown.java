package io.millrace.functions.internal.app;

import io.quarkus.arc.Arc;
import io.quarkus.runtime.shutdown.ShutdownListener;

/**
 * Hands partitions over at the first step of a shutdown, while the HTTP port and every bean still work. Quarkus waits
 * here without a limit, so the host keeps its own.
 */
public class DrainOnShutdown implements ShutdownListener {
    @Override
    public void preShutdown(ShutdownNotification notification) {
        Arc.container().instance(AppHost.class).get().stop().whenComplete((unused, failure) -> notification.done());
    }
}
