package io.millrace.benchmarks.app;

import io.millrace.api.Event;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Ordering;
import io.millrace.testing.internal.Journal;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Functions that want all of the heap, or all of the cores. */
@Singleton
class Greedy {
    private final Journal journal;

    Greedy(@ConfigProperty(name = "journal.folder", defaultValue = ".") Path folder) {
        this.journal = new Journal(folder);
    }

    @EventHubTrigger(value = "events", ordering = Ordering.KEY)
    @EventHubOutput("results")
    List<byte[]> multiply(Event<byte[]> event) throws InterruptedException {
        List<byte[]> outputs =
                Stream.generate(() -> new byte[100_000]).limit(10).toList();
        hold(event);
        return outputs;
    }

    @EventHubTrigger("events")
    void parse(Event<List<Map<String, Object>>> event) throws InterruptedException {
        hold(event);
    }

    @EventHubTrigger(value = "spins", ordering = Ordering.NONE)
    @SuppressWarnings("SystemOut")
    void spin(String text) {
        System.out.println("Spinning");
        while (true) {
            Thread.onSpinWait();
        }
    }

    /** As a call to a database would, so that many calls overlap. */
    private void hold(Event<?> event) throws InterruptedException {
        Instant began = Instant.now();
        Thread.sleep(50);
        journal.add(event.partition(), event.sequenceNumber(), began);
    }
}
