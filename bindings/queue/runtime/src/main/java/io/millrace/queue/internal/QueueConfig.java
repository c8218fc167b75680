package io.millrace.queue.internal;

import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.OptionalInt;

/** How queue bindings behave. */
@ConfigMapping(prefix = "millrace.queue")
@ConfigRoot(phase = ConfigPhase.RUN_TIME)
public interface QueueConfig {
    /** How messages are written and read: {@code base64}, as Azure Functions does, or {@code none}, as the storage SDKs do. */
    @WithDefault("base64")
    String encoding();

    /** How many messages a function takes at once, up to 32. */
    @WithDefault("32")
    int batchSize();

    /** A function takes more messages when it has no more than this many in hand. By default, the batch size. */
    OptionalInt refillAt();

    /** The longest wait between two looks at an empty queue. Each look is one storage request. */
    @WithDefault("2s")
    Duration maxPollInterval();
}
