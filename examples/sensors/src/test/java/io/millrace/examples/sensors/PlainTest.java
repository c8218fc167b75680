package io.millrace.examples.sensors;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.test.TestMapState;
import io.millrace.test.TestState;
import io.millrace.test.TestTimers;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The same methods, called without Quarkus. */
class PlainTest {
    @Test
    void aHeartbeatSetsTheTimer() {
        TestTimers timers = new TestTimers();
        new Silence(Duration.ofMinutes(10)).heard(new byte[0], timers);

        assertThat(timers.times()).containsExactly(Map.entry("silent", Instant.EPOCH.plusSeconds(600)));
    }

    @Test
    void theLogbookAddsADay() {
        TestState<Long> readings = TestState.of(5L);
        TestMapState<Instant, Double> days = new TestMapState<>();
        new Logbook().enter(new Average("boiler", Instant.EPOCH, 2, 15), readings, days);

        assertThat(readings.get()).contains(7L);
        assertThat(days.toMap()).containsExactly(Map.entry(Instant.EPOCH, 15.0));
    }
}
