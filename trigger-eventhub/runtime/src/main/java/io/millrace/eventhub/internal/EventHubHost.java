package io.millrace.eventhub.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.eventhub.internal.Connections.Endpoint;
import io.millrace.eventhub.internal.training.Rehearsal;
import io.millrace.functions.internal.Binding;
import io.millrace.functions.internal.DeployedFunction;
import io.millrace.functions.internal.Functions;
import io.millrace.functions.internal.FunctionsConfig;
import io.millrace.ledger.internal.Group;
import io.millrace.processor.internal.Host;
import io.millrace.processor.internal.HostHealth;
import io.millrace.processor.internal.HostOptions;
import io.millrace.processor.internal.HostedFunction;
import io.millrace.processor.internal.Start;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.HubSource;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import io.quarkus.runtime.ApplicationConfig;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.MemorySize;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Ties a processor host to the app's life. */
@Singleton
public class EventHubHost {
    private static final long MIN_BUFFER_SIZE = 4 << 20;

    private final Functions functions;
    private final Connections connections;
    private final EventHubConfig config;
    private final FunctionsConfig functionsConfig;
    private final ApplicationConfig application;
    private final BeanManager beans;
    private final Instance<PartitionWatcher> watchers;
    private List<HostedFunction> hosted = List.of();
    private volatile @Nullable Host host;

    EventHubHost(
            Functions functions,
            Connections connections,
            EventHubConfig config,
            FunctionsConfig functionsConfig,
            ApplicationConfig application,
            BeanManager beans,
            Instance<PartitionWatcher> watchers) {
        this.watchers = watchers;
        this.functions = functions;
        this.connections = connections;
        this.config = config;
        this.functionsConfig = functionsConfig;
        this.application = application;
        this.beans = beans;
    }

    /** Last among the observers, so that the app's own start-up is done before its first event. */
    void start(@Observes @Priority(Interceptor.Priority.PLATFORM_AFTER + 1000) StartupEvent event) {
        if (config.trainingRun()) {
            Thread.ofPlatform()
                    .name("millrace-training")
                    .start(() -> Quarkus.asyncExit(Rehearsal.run(functions.threads())));
            return;
        }
        if (config.stopAtEndOfInput()) {
            Thread.ofPlatform().daemon().name("millrace-input").start(EventHubHost::exitAtEndOfInput);
        }
        try {
            List<DeployedFunction> deployed = functions.triggeredBy(Connections.KIND);
            if (!deployed.isEmpty()) {
                hosted = deployed.stream().map(this::hosted).toList();
                run(store(deployed), hosted);
            }
        } catch (IllegalArgumentException badSetting) {
            // Quarkus prints this kind alone, without a stack trace.
            throw new ConfigurationException(badSetting.getMessage());
        }
    }

    /** For a start that failed halfway. Otherwise {@link DrainOnShutdown} has stopped the host already. */
    void stop(@Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) ShutdownEvent event) {
        stop().join();
    }

    /** Stops the host, and starts another with its records in this store, and with each function at the present end of its hub. */
    public void startAfresh(Store store) {
        stop().join();
        if (!hosted.isEmpty()) {
            run(
                    store,
                    hosted.stream()
                            .map(function -> function.with(
                                    new HostedFunction.Settings(Start.Fixed.LATEST, "", "", Optional.empty())))
                            .toList());
        }
    }

    /** The functions that are switched on. */
    public List<HostedFunction> hosted() {
        return hosted;
    }

    public String app() {
        return application.name().orElse("app");
    }

    CompletableFuture<Void> stop() {
        Host running = host;
        return running == null ? completedFuture(null) : running.stop();
    }

    /** Empty if the app has no function to run. */
    public Optional<CompletableFuture<HostHealth>> health() {
        return Optional.ofNullable(host).map(Host::health);
    }

    private void run(Store store, List<HostedFunction> toHost) {
        Host created = new Host(Environment.real(connections.loop(), store, functions.threads()), options(), toHost);
        host = created;
        created.start();
    }

    private static void exitAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException endedBadly) {
            // It has ended all the same.
        }
        Quarkus.asyncExit();
    }

    private HostedFunction hosted(DeployedFunction function) {
        Endpoint endpoint = connections.endpoint(function.trigger());
        String group = function.trigger().resolve("consumerGroup");
        String name = function.policy().name();
        FunctionsConfig.Tuning tuning = function.tuning();
        Start start = Start.parse(tuning.start())
                .orElseThrow(() -> new ConfigurationException(
                        "millrace.functions.%s.start must be oldest, latest, checkpoint, or a time with its zone, such as 2026-01-31T08:00:00Z."
                                .formatted(name)));
        if (start instanceof Start.At at && at.time().isAfter(Instant.now())) {
            throw new ConfigurationException(
                    "millrace.functions.%s.start is in the future. Give a time that has passed, or 'latest'."
                            .formatted(name));
        }
        return new HostedFunction(
                function.policy(),
                new Group(endpoint.namespace().host(), endpoint.hub(), group),
                endpoint.connectionName(),
                new HubSource(endpoint.client(), endpoint.hub(), group, true),
                function.handler(),
                Optional.of(function.threads()),
                new Observers(
                        name,
                        beans,
                        watchers.stream().map(watcher -> watcher.of(name)).toList()),
                new HostedFunction.Settings(
                        start,
                        tuning.replaces().orElse(""),
                        tuning.legacyPrefix().orElse(""),
                        tuning.deadLetterRetention()));
    }

    private Store store(List<DeployedFunction> deployed) {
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

    private HostOptions options() {
        long bufferSize = functionsConfig
                .bufferSize()
                .map(MemorySize::asLongValue)
                .orElse(Runtime.getRuntime().maxMemory() / 4);
        if (bufferSize < MIN_BUFFER_SIZE) {
            throw new ConfigurationException(
                    "millrace.buffer-size must be at least 4M, to hold a few of the largest events.");
        }
        return new HostOptions(app(), Connections.hostName(), bufferSize, functionsConfig.drainTime());
    }
}
