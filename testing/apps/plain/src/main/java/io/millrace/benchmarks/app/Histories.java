package io.millrace.benchmarks.app;

import io.millrace.api.Event;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.State;
import io.millrace.api.Stateful;
import io.millrace.testing.internal.Journal;
import io.millrace.testing.internal.Meter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.SplittableRandom;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Keeps 4 KB that cannot be compressed for each key, and reads and changes it with each event. */
@Stateful
class Histories {
    private static final int SIZE = 4000;

    record History(long events, String readings) {}

    private final Meter meter = new Meter();
    private final Optional<Journal> journal;

    Histories(@ConfigProperty(name = "journal.folder") Optional<Path> folder) {
        this.journal = folder.map(Journal::new);
    }

    @EventHubTrigger("events")
    void add(Event<byte[]> event, State<History> history) {
        Instant began = Instant.now();
        History before = history.get().orElseGet(() -> new History(0, noise(SIZE, event)));
        history.set(new History(before.events() + 1, before.readings().substring(8) + noise(8, event)));
        meter.count(1);
        journal.ifPresent(calls -> calls.add(event.partition(), event.sequenceNumber(), began));
    }

    private static String noise(int length, Event<?> seed) {
        byte[] bytes = new byte[length / 4 * 3];
        new SplittableRandom(seed.sequenceNumber()).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
