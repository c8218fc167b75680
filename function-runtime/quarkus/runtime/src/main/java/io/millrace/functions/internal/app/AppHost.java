package io.millrace.functions.internal.app;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.engine.internal.Engine;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.ConfiguredFunction;
import io.millrace.functions.internal.Functions;
import io.millrace.functions.internal.PreparedFunction;
import io.millrace.host.internal.Host;
import io.millrace.host.internal.HostHealth;
import io.millrace.host.internal.delivery.Effects;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.function.Start;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.state.internal.keys.StateMemory;
import io.millrace.store.Store;
import io.quarkus.arc.All;
import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Ties a host to the app's life. */
@Singleton
public class AppHost {
    /** As the JVM's own {@code -XX:+ExitOnOutOfMemoryError} gives. */
    private static final int LOST = 3;

    private final Functions functions;
    private final HostConfig config;
    private final HostSettings settings;
    private final BuildFacts build;
    private final Instance<Engine> engine;
    private final BeanManager beans;
    private final List<PartitionWatcher> watchers;
    private List<HostedFunction> hosted = List.of();
    private volatile @Nullable Host host;

    AppHost(
            Functions functions,
            HostConfig config,
            HostSettings settings,
            BuildFacts build,
            Instance<Engine> engine,
            BeanManager beans,
            @All List<PartitionWatcher> watchers) {
        this.functions = functions;
        this.config = config;
        this.settings = settings;
        this.build = build;
        this.engine = engine;
        this.beans = beans;
        this.watchers = watchers;
    }

    /** Last among the observers, so that the app's own start-up is done before its first event. */
    void start(@Observes @Priority(Interceptor.Priority.PLATFORM_AFTER + 1000) StartupEvent event) {
        if (config.trainingRun()) {
            Training.rehearseAndStop();
            return;
        }
        if (config.stopAtEndOfInput()) {
            Thread.ofPlatform().daemon().name("millrace-input").start(AppHost::exitAtEndOfInput);
        }
        if (LaunchMode.current() == LaunchMode.NORMAL) {
            // A shutdown would wait for the very loop or heap that is lost.
            Runtime runtime = Runtime.getRuntime();
            Bugs.whenFatal(() -> runtime.halt(LOST));
            // Halting loads a class, for which there may be no heap left by then. Asking for a hook loads it now.
            runtime.removeShutdownHook(new Thread());
        }
        try {
            List<ConfiguredFunction> configured = functions.configured();
            if (!configured.isEmpty()) {
                StateMemory memory = settings.stateMemory();
                hosted = configured.stream()
                        .map(function -> hosted(function, memory))
                        .toList();
                run(engine.get(), settings.store(configured), Timings.of(AppSettings.CURRENT), hosted);
                new Carriers(engine.get().loop()).watch();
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

    /**
     * For a test. Stops the host, and starts another with its records in this store, with each function at the present end of its
     * hub, with every failure taken for its event's own, and with commits at once.
     */
    public void startAfresh(Store store, Runnable whileStopped) {
        stop().join();
        whileStopped.run();
        if (!hosted.isEmpty()) {
            run(
                    engine.get().trustingFailures(),
                    store,
                    Timings.of(AppSettings.CURRENT).atOnce(),
                    hosted.stream()
                            .map(function -> function.with(HostedFunction.Settings.startingAt(Start.Fixed.LATEST)))
                            .toList());
        }
    }

    /** For a test. */
    public void skipTime(Duration duration) {
        Optional.ofNullable(host).ifPresent(running -> running.skipTime(duration));
    }

    /** The functions that are switched on. */
    public List<HostedFunction> hosted() {
        return hosted;
    }

    public String app() {
        return build.app();
    }

    CompletableFuture<Void> stop() {
        Host running = host;
        return running == null ? completedFuture(null) : running.stop();
    }

    /** Empty if the app has no function to run. */
    public Optional<CompletableFuture<HostHealth>> health() {
        return Optional.ofNullable(host).map(Host::health);
    }

    private HostedFunction hosted(ConfiguredFunction function, StateMemory memory) {
        String name = function.description().name();
        PreparedFunction prepared = functions.prepare(function);
        HostedFunction plain = new HostedFunction(
                function.policy(),
                function.trigger(),
                prepared.handler(),
                Optional.of(functions.threads(function.description())),
                new Observers(
                        name,
                        beans,
                        watchers.stream().map(watcher -> watcher.of(name)).toList()),
                settings.of(function, build),
                Optional.empty());
        return function.description().exactlyOnce()
                ? plain.committing(new Effects(
                        function.triggers().stream()
                                .skip(1)
                                .map(PartitionedLog.class::cast)
                                .toList(),
                        prepared.sinks(),
                        prepared.state(),
                        memory,
                        HostSettings.keyPlacement(function),
                        Databases.of(function),
                        functions.opener(function.description())))
                : plain;
    }

    private void run(Engine on, Store store, Timings timings, List<HostedFunction> toHost) {
        Host created = new Host(
                Environment.real(on.loop(), store, functions.threads(), timings), on, settings.options(build), toHost);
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
