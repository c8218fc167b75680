package io.millrace.examples.thermostat;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Optional;

@ApplicationScoped
public class Thermostat {
    @EventHubTrigger("readings")
    @EventHubOutput("alerts")
    Optional<Alert> check(Reading reading) {
        return reading.value() > 90
                ? Optional.of(new Alert(reading.sensor(), reading.at(), reading.value()))
                : Optional.empty();
    }
}
