package io.millrace.simulation.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Keeps what hosts log away from the console, and gives the warnings to the simulation on the same thread. */
final class LogCapture extends java.util.logging.Handler {
    // A logger that nobody holds is collected, and its settings with it.
    private static final Logger MILLRACE = Logger.getLogger("io.millrace");
    private static final ThreadLocal<List<String>> WARNINGS = ThreadLocal.withInitial(ArrayList::new);

    static {
        MILLRACE.setUseParentHandlers(false);
        MILLRACE.setLevel(java.util.logging.Level.WARNING);
        MILLRACE.addHandler(new LogCapture());
    }

    static List<String> begin() {
        WARNINGS.remove();
        return WARNINGS.get();
    }

    @Override
    public void publish(LogRecord record) {
        WARNINGS.get().add(record.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
