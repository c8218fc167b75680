package io.millrace.access.internal;

import com.azure.core.util.SharedExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Replaces the Azure SDKs' threads, which end in a shutdown hook, just when a stopping host has its last checkpoints to write. */
final class SdkThreads {
    private static final AtomicBoolean INSTALLED = new AtomicBoolean();

    private SdkThreads() {}

    static void install() {
        if (!INSTALLED.getAndSet(true)) {
            var threads = new ScheduledThreadPoolExecutor(
                    10 * Runtime.getRuntime().availableProcessors(),
                    Thread.ofPlatform().name("azure-sdk-", 0).daemon().factory());
            threads.setKeepAliveTime(1, TimeUnit.MINUTES);
            threads.allowCoreThreadTimeOut(true);
            threads.setRemoveOnCancelPolicy(true);
            SharedExecutorService.getInstance().setExecutorService(threads);
        }
    }
}
