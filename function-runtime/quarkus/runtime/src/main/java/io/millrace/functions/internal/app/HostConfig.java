package io.millrace.functions.internal.app;

import io.millrace.store.internal.Stores;
import io.quarkus.runtime.annotations.ConfigDocMapKey;
import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Map;
import java.util.Optional;

/** Where an app's records are, and how Azure is reached. */
@ConfigMapping(prefix = "millrace")
@ConfigRoot(phase = ConfigPhase.RUN_TIME)
public interface HostConfig {
    /** Further connections, to Event Hubs or to storage, for annotations that name one. */
    @ConfigDocMapKey("name")
    Map<String, Optional<String>> connections();

    /** A Blob Storage connection string, an account's URL for Entra ID, a JDBC URL, or {@code file:DIR}. It may be left out only beside the local hub. */
    Optional<String> storage();

    /** Jars with a {@code StoreProvider}, as on a class path. An app can have them as dependencies instead. */
    Optional<String> storageProviders();

    /** The container that checkpoints are in. Apps that are to continue from each other's checkpoints must share it. */
    @WithDefault(Stores.DEFAULT_CONTAINER)
    String storageContainer();

    /** An HTTP proxy for hubs, storage and Entra ID, as {@code http://USER:PASSWORD@HOST:PORT}. */
    Optional<String> proxy();

    /** The certificates to trust in place of the JDK's: a PEM file, or a {@code .p12}, {@code .pfx} or {@code .jks} file. */
    Optional<String> trustStore();

    /** The password of a trust store that is not PEM. */
    Optional<String> trustStorePassword();

    /** Whether to stop gracefully when standard input ends. {@code millrace run} sets it, so that no instance outlives it. */
    @WithDefault("false")
    boolean stopAtEndOfInput();

    /** Whether to start and exit, so that the JVM can record an AOT cache. No function is called, and no hub or store is connected to. */
    @WithDefault("false")
    boolean trainingRun();

    /** Whether to print what is wrong with the settings, and exit. {@code millrace doctor} sets it. */
    @WithDefault("false")
    boolean checkRun();

    /** Bounds for the scaler, which reads them from its own environment. They are accepted here so that one environment can serve both. */
    @ConfigDocMapKey("bound")
    Map<String, String> scale();
}
