package io.millrace.testing.internal;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints how long events took to reach a handler. Each body begins with its sender's {@link System#nanoTime}, which a machine's processes share. */
public final class Delays {
    private static final int WINDOW = 50_000;

    /** In microseconds. */
    public record Window(long median, long p99) {
        private static final Pattern LINE = Pattern.compile("delays (\\d+) (\\d+)");

        public static Optional<Window> parse(String line) {
            Matcher found = LINE.matcher(line);
            return found.matches()
                    ? Optional.of(new Window(Long.parseLong(found.group(1)), Long.parseLong(found.group(2))))
                    : Optional.empty();
        }
    }

    private final Meter meter = new Meter();
    private long[] delays = new long[WINDOW];
    private int count;

    public static byte[] bodySentNow(int size) {
        return ByteBuffer.allocate(size).putLong(System.nanoTime()).array();
    }

    public void arrived(byte[] body) {
        add((System.nanoTime() - ByteBuffer.wrap(body).getLong()) / 1000);
        meter.count(1);
    }

    private synchronized void add(long micros) {
        delays[count++] = micros;
        if (count == WINDOW) {
            long[] full = delays;
            delays = new long[WINDOW];
            count = 0;
            // Sorting here would delay the next events.
            Thread.ofPlatform().start(() -> {
                Arrays.sort(full);
                System.out.println("delays " + full[WINDOW / 2] + " " + full[WINDOW * 99 / 100]);
            });
        }
    }
}
