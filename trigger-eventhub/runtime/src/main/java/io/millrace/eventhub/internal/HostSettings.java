package io.millrace.eventhub.internal;

import io.millrace.eventhub.internal.Connections.Endpoint;
import io.millrace.functions.internal.Binding;
import io.millrace.functions.internal.DeployedFunction;
import io.millrace.functions.internal.FunctionsConfig;
import io.millrace.ledger.internal.Group;
import io.millrace.processor.internal.HostOptions;
import io.millrace.processor.internal.HostedFunction;
import io.millrace.processor.internal.Start;
import io.millrace.processor.internal.env.HubSource;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import io.quarkus.runtime.ApplicationConfig;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.MemorySize;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Checks the app's settings, and puts them in a processor host's terms. */
@Singleton
public class HostSettings {
    private static final long MIN_BUFFER_SIZE = 4 << 20;

    private final Connections connections;
    private final EventHubConfig config;
    private final FunctionsConfig functionsConfig;
    private final ApplicationConfig application;
    private final BeanManager beans;
    private final Instance<PartitionWatcher> watchers;

    HostSettings(
            Connections connections,
            EventHubConfig config,
            FunctionsConfig functionsConfig,
            ApplicationConfig application,
            BeanManager beans,
            Instance<PartitionWatcher> watchers) {
        this.connections = connections;
        this.config = config;
        this.functionsConfig = functionsConfig;
        this.application = application;
        this.beans = beans;
        this.watchers = watchers;
    }

    HostedFunction hosted(DeployedFunction function) {
        Endpoint endpoint = connections.endpoint(function.trigger());
        Group group = connections.group(function.trigger());
        String name = function.policy().name();
        FunctionsConfig.Tuning tuning = function.tuning();
        return new HostedFunction(
                function.policy(),
                group,
                endpoint.connectionName(),
                new HubSource(endpoint.client(), group.hub(), group.name(), true),
                function.handler(),
                Optional.of(function.threads()),
                new Observers(
                        name,
                        beans,
                        watchers.stream().map(watcher -> watcher.of(name)).toList()),
                new HostedFunction.Settings(
                        start(name, tuning.start()),
                        tuning.replaces().orElse(""),
                        tuning.legacyPrefix().orElse(""),
                        tuning.deadLetterRetention()));
    }

    Store store(List<DeployedFunction> deployed) {
        boolean allLocal = deployed.stream()
                .allMatch(function ->
                        connections.endpoint(function.trigger()).namespace().isLocal());
        if (config.storage().isEmpty() && !allLocal) {
            throw new ConfigurationException(
                    "millrace.storage is not set. Set MILLRACE_STORAGE to the Blob Storage connection string that all of this app's "
                            + "instances share. Only beside the local hub is a folder the default, since an instance with checkpoints of its own would take partitions from the others.");
        }
        return Stores.open(Binding.SETTINGS, connections.access());
    }

    HostOptions options() {
        long bufferSize = functionsConfig
                .bufferSize()
                .map(MemorySize::asLongValue)
                .orElse(Runtime.getRuntime().maxMemory() / 4);
        if (bufferSize < MIN_BUFFER_SIZE) {
            throw new ConfigurationException(
                    "millrace.buffer-size must be at least 4M, to hold a few of the largest events.");
        }
        return new HostOptions(
                application.name().orElse("app"), Connections.hostName(), bufferSize, functionsConfig.drainTime());
    }

    private static Start start(String function, String text) {
        Start start = Start.parse(text)
                .orElseThrow(() -> new ConfigurationException(
                        "millrace.functions.%s.start must be oldest, latest, checkpoint, or a time with its zone, such as 2026-01-31T08:00:00Z."
                                .formatted(function)));
        if (start instanceof Start.At at && at.time().isAfter(Instant.now())) {
            throw new ConfigurationException(
                    "millrace.functions.%s.start is in the future. Give a time that has passed, or 'latest'."
                            .formatted(function));
        }
        return start;
    }
}
