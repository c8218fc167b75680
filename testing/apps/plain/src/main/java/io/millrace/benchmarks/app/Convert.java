package io.millrace.benchmarks.app;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.testing.internal.Meter;
import io.millrace.testing.internal.Reading;
import jakarta.inject.Singleton;

/** One JSON event a call, and one output under its key. */
@Singleton
class Convert {
    private final Meter meter = new Meter();

    @EventHubTrigger("events")
    @EventHubOutput(value = "results", connection = "${results-connection:}")
    Reading.Converted convert(Reading reading) {
        meter.count(1);
        return reading.convert();
    }
}
