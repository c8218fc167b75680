package io.millrace.benchmarks.app;

import io.millrace.api.Event;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Ordering;
import io.millrace.testing.internal.Meter;
import jakarta.inject.Singleton;

/** Blocks for 10 ms an event, and checks that each key's calls come in order and one at a time. */
@Singleton
class Parallel {
    private final Meter meter = new Meter();

    @EventHubTrigger(value = "events", ordering = Ordering.KEY)
    void parallel(Event<byte[]> event) throws InterruptedException {
        meter.blockingCall(event.partitionKey().orElseThrow(), event.sequenceNumber());
    }
}
