package io.millrace.examples.sensors;

import io.millrace.api.EventHubTrigger;
import io.millrace.api.Keep;
import io.millrace.api.MapState;
import io.millrace.api.State;
import io.millrace.api.Stateful;
import java.time.Instant;

/** Reads what {@link Averages} sends. Each day counts once here, whatever happens to either function. */
@Stateful
public class Logbook {
    @EventHubTrigger("averages")
    void enter(Average average, State<Long> readings, @Keep(ttl = "90d") MapState<Instant, Double> days) {
        readings.set(readings.orElse(0L) + average.readings());
        days.put(average.day(), average.value());
    }
}
