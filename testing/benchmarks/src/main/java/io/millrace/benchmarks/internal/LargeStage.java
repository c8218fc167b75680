package io.millrace.benchmarks.internal;

import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import io.millrace.testing.internal.Meter.Sample;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/** A hub that first has one event for each key and then events for random keys, and a folder store for the state that they make. */
final class LargeStage implements AutoCloseable {
    /** With 4 KB for each. */
    static final int KEYS_IN_A_GIGABYTE = 250_000;

    final MadeUpLog log;
    final Scratch scratch = Scratch.create();

    private final LocalHub hub;
    private final List<Child> started = new ArrayList<>();
    private final int partitions;

    LargeStage(int partitions, int keysInEach) throws IOException {
        this.partitions = partitions;
        log = new MadeUpLog(
                200,
                number -> "key-" + (number < keysInEach ? number : new SplittableRandom(number).nextInt(keysInEach)),
                keysInEach);
        hub = new LocalHub(List.of(log.asHub("events", partitions)), HubOptions.DEFAULTS, () -> {});
    }

    Child start(String jar, Map<String, String> more, String... javaOptions) {
        Map<String, String> settings = new HashMap<>(more);
        settings.put("MILLRACE_STATE_FOLDER", scratch.path().resolve("cache").toString());
        started.add(JournaledApp.startFrom(
                jar,
                "histories",
                hub.connectionString(),
                "file:" + scratch.path().resolve("store"),
                settings,
                javaOptions));
        return started.getLast();
    }

    /** Waits until a process that began at the hub's start has had every event. */
    Sample awaitDrained(Child process) throws InterruptedException {
        while (process.handle().isAlive()) {
            Optional<Sample> found = process.lines().stream()
                    .flatMap(line -> Sample.parse(line).stream())
                    .filter(sample -> sample.events() >= log.length() * partitions)
                    .findFirst();
            if (found.isPresent()) {
                return found.get();
            }
            Thread.sleep(Duration.ofMillis(500));
        }
        throw new IllegalStateException("The app ended:\n" + process.output());
    }

    @Override
    public void close() throws IOException {
        started.forEach(Child::close);
        hub.close();
        scratch.close();
    }
}
