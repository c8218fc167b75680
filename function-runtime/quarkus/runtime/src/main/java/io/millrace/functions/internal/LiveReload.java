package io.millrace.functions.internal;

import io.quarkus.dev.spi.HotReplacementContext;
import io.quarkus.dev.spi.HotReplacementSetup;
import java.lang.System.Logger.Level;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Looks for changed code in dev mode. Quarkus itself looks only on an HTTP request, which a function never gets. */
public class LiveReload implements HotReplacementSetup {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("millrace-live-reload").daemon().factory());

    @Override
    public void setupHotDeployment(HotReplacementContext context) {
        timer.scheduleWithFixedDelay(() -> scan(context), 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private static void scan(HotReplacementContext context) {
        try {
            context.doScan(false);
        } catch (Exception failure) {
            System.getLogger("io.millrace.function").log(Level.WARNING, "Live reload failed.", failure);
        }
    }
}
