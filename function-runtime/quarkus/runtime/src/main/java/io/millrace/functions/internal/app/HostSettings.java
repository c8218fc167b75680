package io.millrace.functions.internal.app;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.internal.Loop;
import io.millrace.common.internal.ThreadLoop;
import io.millrace.engine.internal.Engine;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.ConfiguredFunction;
import io.millrace.functions.internal.FunctionsConfig;
import io.millrace.host.internal.Host;
import io.millrace.host.internal.HostOptions;
import io.millrace.host.internal.delivery.Effects;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.function.Start;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.spi.Binding;
import io.millrace.state.internal.cells.Table;
import io.millrace.state.internal.keys.StateMemory;
import io.millrace.store.Store;
import io.millrace.store.internal.Stores;
import io.quarkus.arc.DefaultBean;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.MemorySize;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Checks the app's settings, and puts them in the host's terms. Nothing here does I/O. */
@Singleton
public class HostSettings {
    /** They must fit in the function's record. */
    private static final int MOST_OUTPUTS_PUBLISHED = 16;

    private static final long MIN_BUFFER_SIZE = 4 << 20;
    private static final long MIN_STATE_SIZE = 1 << 20;

    private final HostConfig config;
    private final FunctionsConfig functionsConfig;

    private final Instance<Storage> storage;

    HostSettings(HostConfig config, FunctionsConfig functionsConfig, Instance<Storage> storage) {

        this.config = config;
        this.functionsConfig = functionsConfig;

        this.storage = storage;
    }

    public static String hostName() {
        return requireNonNullElse(System.getenv("HOSTNAME"), "host") + "-"
                + ProcessHandle.current().pid();
    }

    /** Throws whatever a start would. */
    void check(List<ConfiguredFunction> functions, BuildFacts build) {
        bufferBytes();
        stateMemory();
        functions.forEach(function -> of(function, build));
        functions.forEach(HostSettings::keyPlacement);
        Host.refuseSharedGroups(functions.stream()
                .collect(Collectors.toMap(function -> function.description().name(), ConfiguredFunction::triggers)));
        store(functions);
    }

    HostedFunction.Settings of(ConfiguredFunction function, BuildFacts build) {
        FunctionsConfig.Tuning tuning = function.tuning();
        String name = function.description().name();
        Optional<String> keepsRunning = tuning.resume()
                ? Optional.of(build.keepsRunning()).filter(reason -> !reason.isEmpty())
                : Optional.of(name + " does not resume from checkpoints");
        return new HostedFunction.Settings(
                start(name, tuning.start()),
                tuning.resume(),
                tuning.replaces().orElse(""),
                tuning.deadLetterRetention(),
                keepsRunning,
                function.description()
                        .allOutputs()
                        .map(HostSettings::published)
                        .distinct()
                        .limit(MOST_OUTPUTS_PUBLISHED)
                        .toList());
    }

    private static PublishedFunction.Output published(Binding output) {
        String place = output.attributes().getOrDefault("value", output.attribute("container"));
        return new PublishedFunction.Output(
                output.kind(),
                AppSettings.CURRENT.fill(place),
                AppSettings.CURRENT.fill(output.attribute("connection")));
    }

    Store store(List<ConfiguredFunction> functions) {
        if (config.storage().isEmpty() && !functions.stream().allMatch(ConfiguredFunction::isLocal)) {
            throw new ConfigurationException(
                    "millrace.storage is not set. Set MILLRACE_STORAGE to the Blob Storage connection string that all of this app's "
                            + "instances share. A folder is the default only for an app that runs on this machine alone, since instances with records of their own would repeat each other's work.");
        }
        return Stores.open(AppSettings.CURRENT, storage.get().access());
    }

    HostOptions options(BuildFacts build) {
        return new HostOptions(build.app(), build.id(), hostName(), functionsConfig.drainTime());
    }

    @Produces
    @Singleton
    Engine engine(Loop loop) {
        return Engine.create(loop, bufferBytes(), Runtime.getRuntime().maxMemory() / 4, new SplittableRandom());
    }

    /** A trigger with sockets of its own brings the loop that they are on. */
    @Produces
    @Singleton
    @DefaultBean
    Loop loop() {
        return new ThreadLoop("millrace-host");
    }

    StateMemory stateMemory() {
        long heap = Runtime.getRuntime().maxMemory();
        long size = functionsConfig.stateSize().map(MemorySize::asLongValue).orElse(heap / 3);
        if (size < MIN_STATE_SIZE || size > heap * 3 / 4) {
            throw new ConfigurationException(
                    "millrace.state-size must be from 1M to three quarters of the heap, which is %dM. Raise the heap, or leave it out."
                            .formatted(heap >> 20));
        }
        Path folder = functionsConfig.stateFolder().orElse(Path.of(System.getProperty("java.io.tmpdir")));
        return new StateMemory(
                size,
                ServiceLoader.load(Table.Provider.class)
                        .findFirst()
                        .map(tables -> new StateMemory.Disk(tables, folder))
                        .orElse(null));
    }

    static String keyPlacement(ConfiguredFunction function) {
        String chosen = function.tuning().keyPlacement().strip().toLowerCase(Locale.ROOT);
        List<String> choices = new ArrayList<>(List.of(Effects.LEARN, Effects.ANY));
        if (function.trigger() instanceof PartitionedLog log) {
            log.keyRules().forEach(rule -> choices.add(rule.id()));
        }
        if (!choices.contains(chosen)) {
            throw new ConfigurationException("millrace.functions.%s.key-placement must be one of: %s."
                    .formatted(function.description().name(), String.join(", ", choices)));
        }
        return chosen;
    }

    private long bufferBytes() {
        long heap = Runtime.getRuntime().maxMemory();
        long size = functionsConfig.bufferSize().map(MemorySize::asLongValue).orElse(heap / 4);
        if (size < MIN_BUFFER_SIZE) {
            throw new ConfigurationException(
                    "millrace.buffer-size must be at least 4M, to hold a few of the largest events.");
        }
        if (size >= heap) {
            throw new ConfigurationException(
                    "millrace.buffer-size is %dM, but the whole heap is %dM. Set it to half of the heap or less, or leave it out."
                            .formatted(size >> 20, heap >> 20));
        }
        return size;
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
