package io.millrace.benchmarks.app;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Keep;
import io.millrace.api.OnClose;
import io.millrace.api.OutputEvent;
import io.millrace.api.State;
import io.millrace.api.Stateful;
import io.millrace.api.Tumbling;
import io.millrace.api.Window;
import java.time.Instant;

/** Counts events in two stages. The second goes by the first's times, so an output that came late would be missing from its total. */
final class Pipeline {
    record Count(Instant start, long events) {}

    private Pipeline() {}

    @Stateful
    static class FirstStage {
        @EventHubTrigger("orders")
        @Tumbling("5s")
        void add(byte[] event, State<Long> events) {
            events.set(events.orElse(0L) + 1);
        }

        @OnClose
        @EventHubOutput("counts")
        OutputEvent<Count> close(Window window, State<Long> events) {
            return OutputEvent.of(new Count(window.start(), events.orElse(0L))).withKey("all");
        }
    }

    @Stateful
    static class SecondStage {
        @EventHubTrigger(value = "counts", time = "body:/start")
        @Tumbling("10s")
        void add(Count count, State<Long> events) {
            events.set(events.orElse(0L) + count.events());
        }

        @OnClose
        void close(State<Long> events, @Keep(acrossWindows = true) State<Long> total) {
            total.set(total.orElse(0L) + events.orElse(0L));
        }
    }
}
