package io.millrace.blob.internal;

import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** How blob bindings behave. */
@ConfigMapping(prefix = "millrace.blob")
@ConfigRoot(phase = ConfigPhase.RUN_TIME)
public interface BlobConfig {
    /** How old an input may be before a call asks whether it has changed. Each question is one storage request. */
    @WithDefault("10s")
    Duration refreshInterval();

    /** The most that each input parameter keeps, counted in the bytes of its blobs. No larger blob can be an input. */
    @WithDefault("64M")
    MemorySize cacheSize();

    /** The name, under {@code millrace.connections}, of the account that Capture files are read from. By default, {@code millrace.storage}. */
    Optional<String> captureConnection();
}
