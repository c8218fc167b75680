package io.millrace.examples.sensors;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.test.FailedEvent;
import io.millrace.test.TestHub;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

@QuarkusTest
class SensorsTest {
    private static final Instant MONDAY = Instant.parse("2026-01-05T00:00:00Z");

    @Inject
    TestHub hub;

    @Test
    void aLaterReadingClosesTheDayAndAnEarlierOneIsThenLate() {
        read(MONDAY.plusSeconds(60), 10);
        read(MONDAY.plusSeconds(120), 20);
        read(MONDAY.plus(Duration.ofHours(25)), 90);
        assertThat(hub.outputs("averages", Average.class)).containsExactly(new Average("boiler", MONDAY, 2, 15));

        read(MONDAY.plusSeconds(180), 30);
        assertThat(hub.deadLetters("averages"))
                .singleElement()
                .extracting(FailedEvent::error)
                .asString()
                .contains("The event is late");
    }

    @Test
    void aDayClosesThoughNoMoreReadingsCome() {
        read(MONDAY.plus(Duration.ofHours(23)), 10);
        hub.advance(Duration.ofMinutes(59));
        assertThat(hub.outputs("averages", Average.class)).isEmpty();

        hub.advance(Duration.ofMinutes(2));
        assertThat(hub.outputs("averages", Average.class)).containsExactly(new Average("boiler", MONDAY, 1, 10));
    }

    @Test
    void aReadingWithoutAUsableKeyOrTimeIsADeadLetterThatSaysSo() {
        hub.send("readings", new Reading("boiler", MONDAY, 1));
        hub.send("readings", "boiler", "{\"sensor\":\"boiler\",\"value\":1}");
        hub.send("readings", "boiler", "{\"sensor\":\"boiler\",\"at\":\"noon\",\"value\":1}");
        read(Instant.now().plus(Duration.ofHours(2)), 1);

        assertThat(hub.deadLetters("averages"))
                .extracting(FailedEvent::error)
                .satisfiesExactlyInAnyOrder(
                        error -> assertThat(error).contains("has no key"),
                        error -> assertThat(error).contains("has no time at body:/at"),
                        error -> assertThat(error).contains("'noon' is no time"),
                        error -> assertThat(error).contains("ahead of its enqueued time"));
    }

    @Test
    void theAlarmComesOnceTenMinutesAfterTheLastHeartbeat() {
        hub.send("heartbeats", "boiler", "");
        hub.advance(Duration.ofMinutes(9));
        hub.send("heartbeats", "boiler", "");
        hub.advance(Duration.ofMinutes(9));
        assertThat(hub.outputs("alarms", Alarm.class)).isEmpty();

        hub.advance(Duration.ofMinutes(1));
        assertThat(hub.outputs("alarms", Alarm.class)).extracting(Alarm::sensor).containsExactly("boiler");

        hub.advance(Duration.ofDays(1));
        assertThat(hub.outputs("alarms", Alarm.class)).hasSize(1);
    }

    private void read(Instant at, double value) {
        hub.send("readings", "boiler", new Reading("boiler", at, value));
    }
}
