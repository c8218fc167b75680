package io.millrace.examples.thermostat;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;

import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Instant;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ThermostatTest {
    @Inject
    Thermostat thermostat;

    @Test
    void onlyAReadingAboveNinetyRaisesAnAlert() {
        assertThat(thermostat.check(new Reading("boiler", Instant.EPOCH, 90))).isEmpty();
        assertThat(thermostat.check(new Reading("boiler", Instant.EPOCH, 90.5)))
                .contains(new Alert("boiler", Instant.EPOCH, 90.5));
    }

    @Test
    void itRunsOnTheLocalHubWithNothingSet() {
        await().untilAsserted(() ->
                get("/q/health/ready").then().statusCode(200).body(containsString("on partitions [0, 1, 2, 3]")));
    }
}
