package io.millrace.examples.geofence;

import io.millrace.api.BlobInput;
import io.millrace.api.Event;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.OnTimer;
import io.millrace.api.Output;
import io.millrace.api.State;
import io.millrace.api.Stateful;
import io.millrace.api.Timer;
import io.millrace.api.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins each vehicle's positions with its permits. The two hubs are read in step, so a permit counts for the positions that were sent after it. */
@Stateful(name = "watch")
public class Geofence {
    private static final Duration OUT_WITHOUT_PERMIT = Duration.ofMinutes(30);

    /** The names of the fences that a vehicle was last inside. */
    record Inside(List<String> fences) {}

    @EventHubTrigger("positions")
    @EventHubOutput("crossings")
    List<Crossing> moved(
            Event<Fix> event,
            @BlobInput("reference/fences.json") List<Fence> fences,
            State<Inside> inside,
            State<Instant> permitted,
            Timers timers,
            @EventHubOutput("alarms") Output<Alarm> alarms) {
        Fix fix = event.body();
        List<String> now = fences.stream()
                .filter(fence -> fence.contains(fix))
                .map(Fence::name)
                .toList();
        List<String> before = inside.get().map(Inside::fences).orElse(List.of());
        inside.set(new Inside(now));
        Optional<Instant> permit = permitted.get().filter(event.enqueuedTime()::isBefore);
        if (!now.isEmpty()) {
            timers.cancel("out");
        } else if (!before.isEmpty() && permit.isPresent()) {
            timers.at("out", permit.get());
        } else if (!before.isEmpty()) {
            alarms.add(new Alarm(fix.vehicle(), Alarm.Cause.LEFT_WITHOUT_PERMIT));
            timers.set("out", OUT_WITHOUT_PERMIT);
        }
        return Stream.concat(before.stream(), now.stream())
                .filter(fence -> before.contains(fence) != now.contains(fence))
                .map(fence -> new Crossing(fix.vehicle(), fence, now.contains(fence)))
                .toList();
    }

    /** A vehicle that is out already gets the new time. */
    @EventHubTrigger("permits")
    void permit(Permit permit, State<Inside> inside, State<Instant> permitted, Timers timers) {
        permitted.set(permit.until());
        if (inside.get().filter(last -> last.fences().isEmpty()).isPresent()) {
            timers.at("out", permit.until());
        }
    }

    @OnTimer("out")
    @EventHubOutput("alarms")
    Alarm outTooLong(Timer timer) {
        return new Alarm(timer.key(), Alarm.Cause.OUT_TOO_LONG);
    }
}
