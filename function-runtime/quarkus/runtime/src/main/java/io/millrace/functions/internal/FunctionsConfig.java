package io.millrace.functions.internal;

import io.quarkus.runtime.annotations.ConfigDocMapKey;
import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithDefaults;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How functions run. */
@ConfigMapping(prefix = "millrace")
@ConfigRoot(phase = ConfigPhase.RUN_TIME)
public interface FunctionsConfig {
    String MAX_CONCURRENCY = "256";

    /** Settings for each function. */
    @WithDefaults
    @ConfigDocMapKey("name")
    Map<String, Tuning> functions();

    /** How long running calls have to end when their partition moves or the instance stops. Longer ones are repeated. */
    @WithDefault("20s")
    Duration drainTime();

    /** The most that an instance holds in waiting events and unsent outputs. By default, a quarter of the heap. */
    Optional<MemorySize> bufferSize();

    /** The most of its heap that an instance fills with state. By default, a third. */
    Optional<MemorySize> stateSize();

    /** Where {@code millrace-rocksdb} keeps its copy of the state. By default, the folder for temporary files. */
    Optional<Path> stateFolder();

    /** Whether a call's log lines have {@code function}, {@code partition} and {@code sequenceNumber} in their context. */
    @WithDefault("true")
    boolean logContext();

    /** One function's settings. */
    interface Tuning {
        /** Whether the function runs. If not, it is not even connected. */
        @WithDefault("true")
        boolean enabled();

        /** Where to begin the first time: {@code oldest}, {@code latest}, a time, or {@code checkpoint} to refuse if there is none. */
        @WithDefault("oldest")
        String start();

        /** Whether to go on from checkpoints. If not, each instance begins at {@code start}, and what came meanwhile may be skipped. */
        @WithDefault("true")
        boolean resume();

        /** The {@code app/function} that read this function's consumer group until now. */
        Optional<String> replaces();

        /** The blob prefix that an EventProcessorHost was given, if its checkpoints are to be continued. */
        Optional<String> legacyPrefix();

        /** The most calls that one instance runs at once. */
        @WithDefault(MAX_CONCURRENCY)
        int maxConcurrency();

        /** The most events a second that one instance hands to the function. */
        Optional<Double> rateLimit();

        /** How long a call may take before it is interrupted and counted as a failure. */
        @WithDefault("5m")
        Duration timeout();

        /** Events that were enqueued longer ago than this are passed over. By default, none is. */
        Optional<Duration> maxAge();

        /** For {@code @ExactlyOnce} with {@code @Transactional}, the data source that it writes to. By default, the unnamed one. */
        Optional<String> datasource();

        /** The most that the gzip bodies of one call may unpack to. */
        @WithDefault("16M")
        MemorySize maxUnpackedSize();

        /** How long dead letters are kept. By default, until they are redriven or purged. */
        Optional<Duration> deadLetterRetention();

        /** How long a window stays open after its end. By default 10 s if the trigger has a {@code time}, and otherwise none. */
        Optional<Duration> grace();

        /** How long a key that holds nothing else remembers which of its windows have closed. */
        @WithDefault("24h")
        Duration rememberWindows();

        /** How a key's partition is chosen: {@code learn} to find out, {@code any} if senders choose, or the name of a rule. */
        @WithDefault("learn")
        String keyPlacement();

        /** For functions that take a list. */
        Batch batch();

        /** For calls that fail. */
        Retry retry();
    }

    /** The limits of a batch. */
    interface Batch {
        /** The most events in a call. */
        @WithDefault("100")
        int maxSize();

        /** The most bytes in a call, unless one event is larger. */
        @WithDefault("4M")
        MemorySize maxBytes();

        /** How long an event may wait for its batch to fill. Longer waits give larger batches on a quiet hub. */
        @WithDefault("0s")
        Duration maxWait();
    }

    /** When to try again, and when to give up. */
    interface Retry {
        /** How often an event is tried before it becomes a dead letter, or {@code unlimited}. */
        @WithDefault("5")
        String maxAttempts();

        /** The wait after the first failure. It doubles after each further one. */
        @WithDefault("1s")
        Duration delay();

        /** The longest wait between two attempts. */
        @WithDefault("10s")
        Duration maxDelay();

        /** Exception classes that make a dead letter at once. */
        Optional<List<String>> abortOn();

        /** Exception classes that never make a dead letter. */
        Optional<List<String>> waitOn();
    }
}
