package io.millrace.examples.thermostat;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.hamcrest.Matchers.containsString;

import io.millrace.api.Event;
import io.millrace.test.FailedEvent;
import io.millrace.test.TestHub;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ThermostatTest {
    @Inject
    TestHub hub;

    @RepeatedTest(2)
    void onlyAReadingAboveNinetyRaisesAnAlertAndEachTestBeginsAfresh() {
        hub.send("readings", "boiler", new Reading("boiler", Instant.EPOCH, 90));
        hub.send("readings", "boiler", new Reading("boiler", Instant.EPOCH, 90.5));
        hub.send("readings", "no JSON");

        assertThat(hub.events("alerts", Alert.class))
                .extracting(Event::body, Event::partitionKey)
                .containsExactly(tuple(new Alert("boiler", Instant.EPOCH, 90.5), Optional.of("boiler")));
        assertThat(hub.deadLetters("check")).extracting(FailedEvent::text).containsExactly("no JSON");
    }

    @Test
    void itRunsOnTheLocalHubWithNothingSet() {
        get("/q/health/ready").then().statusCode(200).body(containsString("on partitions [0, 1, 2, 3]"));
    }

    @Test
    void aSlipInANameIsNotTakenForAnEmptyHub() {
        assertThatThrownBy(() -> hub.outputs("alert", Alert.class)).hasMessageContaining("It uses: ");
        assertThatThrownBy(() -> hub.deadLetters("chek")).hasMessageContaining("It runs: check.");
    }
}
