package io.millrace.eventhub.internal;

import io.millrace.store.internal.Stores;
import io.quarkus.runtime.annotations.ConfigDocMapKey;
import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Map;
import java.util.Optional;

/** Where events and checkpoints are. */
@ConfigMapping(prefix = "millrace")
@ConfigRoot(phase = ConfigPhase.RUN_TIME)
public interface EventHubConfig {
    /** An Event Hubs connection string. Without it, dev mode and tests start the local hub, and a packaged app refuses to start. */
    Optional<String> connection();

    /** Further connection strings, for annotations that name one. */
    @ConfigDocMapKey("name")
    Map<String, Optional<String>> connections();

    /** A Blob Storage connection string, or {@code file:DIR}. It may be left out only beside the local hub. */
    Optional<String> storage();

    /** The container that checkpoints are in. Apps that are to continue from each other's checkpoints must share it. */
    @WithDefault(Stores.DEFAULT_CONTAINER)
    String storageContainer();

    /** Whether to stop gracefully when standard input ends. {@code millrace run} sets it, so that no instance outlives it. */
    @WithDefault("false")
    boolean stopAtEndOfInput();

    /** Bounds for the scaler, which reads them from its own environment. They are accepted here so that one environment can serve both. */
    Map<String, String> scale();
}
