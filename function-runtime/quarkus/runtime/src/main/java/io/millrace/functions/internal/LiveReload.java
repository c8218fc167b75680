package io.millrace.functions.internal;

import io.quarkus.dev.spi.HotReplacementContext;
import io.quarkus.dev.spi.HotReplacementSetup;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Looks for changed code in dev mode. Quarkus itself looks only on an HTTP request, which a function never gets. */
public class LiveReload implements HotReplacementSetup {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("millrace-live-reload").daemon().factory());

    /** The sources as they were when a build of them last failed. */
    private Map<Path, Long> failedOn = Map.of();

    @Override
    public void setupHotDeployment(HotReplacementContext context) {
        timer.scheduleWithFixedDelay(() -> scan(context), 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private static Map<Path, Long> modifiedTimes(HotReplacementContext context) throws IOException {
        Map<Path, Long> times = new HashMap<>();
        for (Path root : Stream.concat(context.getSourcesDir().stream(), context.getResourcesDir().stream())
                .filter(Files::exists)
                .toList()) {
            try (Stream<Path> files = Files.walk(root)) {
                files.forEach(file -> times.put(file, file.toFile().lastModified()));
            }
        }
        return times;
    }

    /** Quarkus would build broken sources again, and print their errors again, at each scan. */
    private void scan(HotReplacementContext context) {
        try {
            Map<Path, Long> sources = modifiedTimes(context);
            if (context.getDeploymentProblem() == null || !sources.equals(failedOn)) {
                context.doScan(false);
                failedOn = sources;
            }
        } catch (Exception failure) {
            System.getLogger("io.millrace.function").log(Level.WARNING, "Live reload failed.", failure);
        }
    }
}
