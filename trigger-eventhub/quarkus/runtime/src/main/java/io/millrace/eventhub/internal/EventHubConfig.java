package io.millrace.eventhub.internal;

import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.smallrye.config.ConfigMapping;
import java.util.Optional;

/** Where events are. */
@ConfigMapping(prefix = "millrace")
@ConfigRoot(phase = ConfigPhase.RUN_TIME)
public interface EventHubConfig {
    /**
     * An Event Hubs connection string, or a namespace's host for Entra ID. Without it, dev mode and tests start the local hub, and a
     * packaged app refuses to start.
     */
    Optional<String> connection();

    /** {@code tcp} for port 5671, or {@code websockets} for port 443. By default {@code tcp}, unless there is a proxy. */
    Optional<String> transport();
}
