package io.millrace.benchmarks.app;

import io.millrace.api.Event;
import io.millrace.api.EventHubTrigger;
import io.millrace.testing.internal.Meter;
import jakarta.inject.Singleton;
import java.util.List;

/** Does nothing with its batches but count them, and check that none is missing. */
@Singleton
class Receive {
    private final Meter meter = new Meter();

    @EventHubTrigger("events")
    void receive(List<Event<byte[]>> batch) {
        meter.batch(
                batch.getFirst().partition(),
                batch.getFirst().sequenceNumber(),
                batch.getLast().sequenceNumber(),
                batch.size());
    }
}
