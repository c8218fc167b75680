package io.millrace.timer.internal;

import io.millrace.api.Decoder;
import io.millrace.api.Event;
import io.millrace.api.Occurrence;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.functions.internal.FunctionsConfig;
import io.millrace.functions.internal.TestHook;
import io.millrace.functions.internal.TriggerProvider;
import io.millrace.host.internal.records.TimerState;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.spi.Binding;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Serves {@link TimerTrigger}, and gives its functions their {@link Occurrence}. */
@Singleton
public class TimerBindings implements TriggerProvider, Decoder<Occurrence>, TestHook {
    /** Among an occurrence's system properties. Its enqueued time is when it was due. */
    public static final String PAST_DUE = "pastDue";

    public static final String LAST = "last";

    private final Map<String, TimerSource> byFunction = new ConcurrentHashMap<>();
    private volatile boolean underTest;

    @Override
    public String kind() {
        return TimerState.KIND;
    }

    @Override
    public Trigger trigger(Binding binding, FunctionPolicy function, FunctionsConfig.Tuning tuning) {
        try {
            TimerSource timer = new TimerSource(
                    function, Schedule.parse(binding.attribute("value"), binding.attribute("zone")), () -> underTest);
            byFunction.put(function.name(), timer);
            return timer;
        } catch (IllegalArgumentException bad) {
            throw new IllegalArgumentException(
                    "The schedule '%s' of %s %s."
                            .formatted(binding.attribute("value"), function.name(), bad.getMessage()),
                    bad);
        }
    }

    @Override
    public Occurrence decode(Event<byte[]> event) {
        return new Occurrence(
                event.enqueuedTime(),
                Boolean.TRUE.equals(event.systemProperties().get(PAST_DUE)));
    }

    @Override
    public void reset() {
        underTest = true;
    }

    @Override
    public void put(String function, byte[] unused) {
        Optional.ofNullable(byFunction.get(function))
                .orElseThrow(() -> new IllegalArgumentException("The app has no timer '%s'. It has: %s."
                        .formatted(function, String.join(", ", byFunction.keySet()))))
                .fire()
                .join();
    }

    /** What is wrong with a schedule, as far as the build can tell. */
    public static Optional<String> mistakeIn(String schedule, String zone) {
        try {
            if (!schedule.contains("${")) {
                Schedule.parse(schedule, zone.contains("${") ? "UTC" : zone);
            }
            return Optional.empty();
        } catch (IllegalArgumentException bad) {
            return Optional.of("has the schedule '" + schedule + "', which " + bad.getMessage());
        }
    }
}
