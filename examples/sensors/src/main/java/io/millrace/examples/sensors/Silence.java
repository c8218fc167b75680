package io.millrace.examples.sensors;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.OnTimer;
import io.millrace.api.Stateful;
import io.millrace.api.Timer;
import io.millrace.api.Timers;
import java.time.Duration;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Each heartbeat puts its sensor's timer off, so the timer fires only after the last. */
@Stateful
public class Silence {
    private final Duration patience;

    Silence(@ConfigProperty(name = "sensors.patience", defaultValue = "10m") Duration patience) {
        this.patience = patience;
    }

    @EventHubTrigger("heartbeats")
    void heard(byte[] heartbeat, Timers timers) {
        timers.set("silent", patience);
    }

    @OnTimer("silent")
    @EventHubOutput("alarms")
    Alarm silent(Timer timer) {
        return new Alarm(timer.key(), timer.time());
    }
}
