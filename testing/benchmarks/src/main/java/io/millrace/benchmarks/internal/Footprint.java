package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a JVM holds after a full collection. It needs Linux. */
record Footprint(double heapMegabytes, long threads, long files) {
    static Footprint of(ProcessHandle process) throws IOException {
        String pid = Long.toString(process.pid());
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Child histogram = Child.start(Map.of(), List.of(jcmd, pid, "GC.class_histogram"));
        long bytes =
                Long.parseLong(histogram.awaitLine("^Total\\s+\\d+\\s+(\\d+)").group(1));
        return new Footprint(bytes / 1e6, count(Path.of("/proc", pid, "task")), count(Path.of("/proc", pid, "fd")));
    }

    /** The least of each, since a backlog or a fault raises them for a while, and a leak for good. */
    static Footprint floor(List<Footprint> samples) {
        return samples.stream()
                .reduce((a, b) -> new Footprint(
                        Math.min(a.heapMegabytes, b.heapMegabytes),
                        Math.min(a.threads, b.threads),
                        Math.min(a.files, b.files)))
                .orElseThrow();
    }

    boolean isFlatSince(Footprint earlier) {
        return heapMegabytes <= 1.1 * earlier.heapMegabytes
                && threads <= earlier.threads + 8
                && files <= earlier.files + 8;
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.1f MB of heap, %d threads, %d files", heapMegabytes, threads, files);
    }

    private static long count(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.count();
        }
    }
}
