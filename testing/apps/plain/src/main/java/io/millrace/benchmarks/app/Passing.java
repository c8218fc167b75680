package io.millrace.benchmarks.app;

import io.millrace.api.EventHubTrigger;
import io.millrace.testing.internal.Meter;
import jakarta.inject.Singleton;

/** Wants none of the made-up events, so that a benchmark can tell what passing over one costs. */
@Singleton
class Passing {
    private final Meter meter = new Meter();

    /** The made-up hub has one such event in each thousand, which counts for them all. */
    @EventHubTrigger(value = "events", when = "property:source=plant-5")
    void passing(byte[] body) {
        meter.count(1000);
    }
}
