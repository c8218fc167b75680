package io.millrace.eventhub.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.eventhub.internal.training.Rehearsal;
import io.millrace.functions.internal.DeployedFunction;
import io.millrace.functions.internal.Functions;
import io.millrace.processor.internal.Host;
import io.millrace.processor.internal.HostHealth;
import io.millrace.processor.internal.HostedFunction;
import io.millrace.processor.internal.Start;
import io.millrace.processor.internal.env.Environment;
import io.millrace.store.Store;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Ties a processor host to the app's life. */
@Singleton
public class EventHubHost {

    private final Functions functions;
    private final Connections connections;
    private final EventHubConfig config;
    private final HostSettings settings;
    private List<HostedFunction> hosted = List.of();
    private volatile @Nullable Host host;

    EventHubHost(Functions functions, Connections connections, EventHubConfig config, HostSettings settings) {
        this.functions = functions;
        this.connections = connections;
        this.config = config;
        this.settings = settings;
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
                hosted = deployed.stream().map(settings::hosted).toList();
                run(settings.store(deployed), hosted);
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
        return settings.options().app();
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
        Host created =
                new Host(Environment.real(connections.loop(), store, functions.threads()), settings.options(), toHost);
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
}
