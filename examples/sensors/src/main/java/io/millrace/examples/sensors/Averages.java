package io.millrace.examples.sensors;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.OnClose;
import io.millrace.api.State;
import io.millrace.api.Stateful;
import io.millrace.api.Tumbling;
import io.millrace.api.Window;

/** Each sensor's days go by the times in its own readings, so one that replays old data disturbs no other. */
@Stateful
public class Averages {
    record Mean(long count, double sum) {
        static final Mean NONE = new Mean(0, 0);

        Mean plus(double value) {
            return new Mean(count + 1, sum + value);
        }
    }

    @EventHubTrigger(value = "readings", time = "body:/at")
    @Tumbling("1d")
    void add(Reading reading, State<Mean> mean) {
        mean.set(mean.orElse(Mean.NONE).plus(reading.value()));
    }

    @OnClose
    @EventHubOutput("averages")
    Average close(Window window, State<Mean> mean) {
        Mean day = mean.orElse(Mean.NONE);
        return new Average(window.key(), window.start(), day.count(), day.sum() / (double) day.count());
    }
}
