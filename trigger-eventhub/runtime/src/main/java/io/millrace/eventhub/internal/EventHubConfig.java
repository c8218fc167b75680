package io.millrace.eventhub.internal;

import io.millrace.store.internal.Stores;
import io.quarkus.runtime.annotations.ConfigDocMapKey;
import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Map;
import java.util.Optional;

/** Where events and checkpoints are, and how they are reached. */
@ConfigMapping(prefix = "millrace")
@ConfigRoot(phase = ConfigPhase.RUN_TIME)
public interface EventHubConfig {
    /** An Event Hubs connection string, or a namespace's host for Entra ID. Without it, dev mode and tests start the local hub, and a packaged app refuses to start. */
    Optional<String> connection();

    /** Further connections, to Event Hubs or to storage, for annotations that name one. */
    @ConfigDocMapKey("name")
    Map<String, Optional<String>> connections();

    /** A Blob Storage connection string, an account's URL for Entra ID, or {@code file:DIR}. It may be left out only beside the local hub. */
    Optional<String> storage();

    /** The container that checkpoints are in. Apps that are to continue from each other's checkpoints must share it. */
    @WithDefault(Stores.DEFAULT_CONTAINER)
    String storageContainer();

    /** {@code tcp} for port 5671, or {@code websockets} for port 443. By default {@code tcp}, unless there is a proxy. */
    Optional<String> transport();

    /** An HTTP proxy for hubs, storage and Entra ID, as {@code http://USER:PASSWORD@HOST:PORT}. */
    Optional<String> proxy();

    /** The certificates to trust in place of the JDK's: a PEM file, or a {@code .p12}, {@code .pfx} or {@code .jks} file. */
    Optional<String> trustStore();

    /** The password of a trust store that is not PEM. */
    Optional<String> trustStorePassword();

    /** Whether to stop gracefully when standard input ends. {@code millrace run} sets it, so that no instance outlives it. */
    @WithDefault("false")
    boolean stopAtEndOfInput();

    /** Whether to rehearse against stand-ins and exit, so that the JVM can record an AOT cache. No function is called, and nothing is connected to. */
    @WithDefault("false")
    boolean trainingRun();

    /** Bounds for the scaler, which reads them from its own environment. They are accepted here so that one environment can serve both. */
    @ConfigDocMapKey("bound")
    Map<String, String> scale();
}
