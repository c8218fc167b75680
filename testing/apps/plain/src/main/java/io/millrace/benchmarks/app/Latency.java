package io.millrace.benchmarks.app;

import io.millrace.api.EventHubTrigger;
import io.millrace.testing.internal.Delays;
import jakarta.inject.Singleton;

/** Notes how long each event took to get here. */
@Singleton
class Latency {
    private final Delays delays = new Delays();

    @EventHubTrigger("events")
    void latency(byte[] body) {
        delays.arrived(body);
    }
}
