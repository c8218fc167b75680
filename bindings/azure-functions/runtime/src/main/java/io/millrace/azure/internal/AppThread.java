package io.millrace.azure.internal;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Runs the app's code with its own context class loader, by which libraries find their plug-ins. Our code needs the host's. */
final class AppThread {
    private AppThread() {}

    static <T extends @Nullable Object> T call(ClassLoader app, Callable<T> code) throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader host = thread.getContextClassLoader();
        thread.setContextClassLoader(app);
        try {
            return code.call();
        } finally {
            thread.setContextClassLoader(host);
        }
    }
}
