package @PACKAGE@;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Optional;

@ApplicationScoped
public class Thermostat {
    public record Reading(String sensor, double value) {}

    public record Alert(String sensor, double value) {}

    @EventHubTrigger("readings")
    @EventHubOutput("alerts")
    Optional<Alert> check(Reading reading) {
        return reading.value() > 90 ? Optional.of(new Alert(reading.sensor(), reading.value())) : Optional.empty();
    }
}
