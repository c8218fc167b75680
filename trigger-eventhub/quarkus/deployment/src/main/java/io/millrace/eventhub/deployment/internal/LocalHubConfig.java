package io.millrace.eventhub.deployment.internal;

import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.util.Optional;

/** The local hub that dev mode and tests start when no connection is set. */
@ConfigMapping(prefix = "millrace-local-hub")
@ConfigRoot(phase = ConfigPhase.BUILD_TIME)
public interface LocalHubConfig {
    /** Its AMQP port. 0 takes a free one. */
    @WithDefault("0")
    int port();

    /** How many partitions each hub gets. */
    @WithDefault("4")
    int partitions();

    /** A config file for the local hub, for Kafka, Capture, throttling or further hubs. It must keep the emulator's key, and have no TLS. */
    Optional<Path> config();
}
