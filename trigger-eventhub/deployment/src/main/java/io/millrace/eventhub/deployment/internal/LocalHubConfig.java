package io.millrace.eventhub.deployment.internal;

import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;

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
}
