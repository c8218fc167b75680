package io.millrace.benchmarks.app;

import io.millrace.api.Event;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Ordering;
import io.millrace.testing.internal.Journal;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Writes each call to a {@link Journal}. Files beside the journal make it block or fail. */
@Singleton
class Journaled {
    private final Path folder;
    private final Journal journal;
    private final Duration callTime;

    Journaled(
            @ConfigProperty(name = "journal.folder", defaultValue = ".") Path folder,
            @ConfigProperty(name = "journal.call-time", defaultValue = "10ms") Duration callTime) {
        this.folder = folder;
        this.journal = new Journal(folder);
        this.callTime = callTime;
    }

    @EventHubTrigger("events")
    void journaled(Event<byte[]> event) throws InterruptedException {
        handle(event);
    }

    @EventHubTrigger(value = "events", ordering = Ordering.KEY)
    void journaledByKey(Event<byte[]> event) throws InterruptedException {
        handle(event);
    }

    private void handle(Event<byte[]> event) throws InterruptedException {
        Instant began = Instant.now();
        do {
            Thread.sleep(callTime);
        } while (Files.exists(folder.resolve("blocked")));
        if (event.properties().containsKey("halt")) {
            Runtime.getRuntime().halt(1);
        }
        if (Files.exists(folder.resolve("outage"))) {
            throw new IllegalStateException("The database is down");
        }
        if (event.properties().containsKey("poison") && !Files.exists(folder.resolve("mended"))) {
            throw new IllegalArgumentException("This event is poison");
        }
        journal.add(event.partition(), event.sequenceNumber(), began);
    }
}
