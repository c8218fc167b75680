package io.millrace.testing.internal;

import static java.util.Objects.requireNonNullElse;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Counts what a benchmark's handler is given, the same way on both sides, and prints it twice a second. */
public final class Meter {
    private static final Duration CALL_TIME = Duration.ofMillis(10);
    private static final long RUNNING = Long.MAX_VALUE;

    /** One printed line. {@code faults} counts gaps, overlaps and events out of order. */
    public record Sample(long nanoTime, long events, long faults, long cpuNanos, long compilerMillis) {
        private static final String TAG = "meter";

        public static Optional<Sample> parse(String line) {
            if (!line.startsWith(TAG + " ")) {
                return Optional.empty();
            }
            long[] numbers = Stream.of(line.split(" "))
                    .skip(1)
                    .mapToLong(Long::parseLong)
                    .toArray();
            return Optional.of(new Sample(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]));
        }

        public double cpuPerMillionSince(Sample earlier) {
            return (cpuNanos - earlier.cpuNanos) / 1e3 / (events - earlier.events);
        }
    }

    private final LongAdder events = new LongAdder();
    private final LongAdder faults = new LongAdder();
    private final Map<String, Long> last = new ConcurrentHashMap<>();

    public Meter() {
        Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory())
                .scheduleAtFixedRate(this::print, 0, 500, TimeUnit.MILLISECONDS);
    }

    public void batch(String partition, long first, long end, int size) {
        if (first != requireNonNullElse(last.put(partition, end), -1L) + 1 || end - first + 1 != size) {
            faults.increment();
        }
        events.add(size);
    }

    public void count(int more) {
        events.add(more);
    }

    public void blockingCall(String key, long sequenceNumber) throws InterruptedException {
        if (requireNonNullElse(last.put(key, RUNNING), -1L) >= sequenceNumber) {
            faults.increment();
        }
        Thread.sleep(CALL_TIME);
        last.put(key, sequenceNumber);
        events.increment();
    }

    private void print() {
        long cpu =
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
        long compiling = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
        System.out.println(Sample.TAG + " " + System.nanoTime() + " " + events.sum() + " " + faults.sum() + " " + cpu
                + " " + compiling);
    }
}
