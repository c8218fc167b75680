package io.millrace.queue.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.CosmosOutput;
import io.millrace.api.Event;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Invocation;
import io.millrace.api.Occurrence;
import io.millrace.api.Output;
import io.millrace.api.OutputEvent;
import io.millrace.api.QueueOutput;
import io.millrace.api.QueueTrigger;
import io.millrace.api.RetryAfter;
import io.millrace.api.State;
import io.millrace.api.Stateful;
import io.millrace.api.TimerTrigger;
import io.millrace.test.TestHub;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Timers, queues and Cosmos DB through Millrace's own annotations, as a user would test them. */
class OwnBindingsTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = new QuarkusUnitTest()
            .withApplicationRoot(jar -> jar.addClasses(Job.class, Jobs.class, Counts.class))
            .overrideConfigKey("quarkus.http.test-port", "0")
            .overrideConfigKey("millrace.functions.work.retry.max-attempts", "2");

    @Inject
    TestHub hub;

    public record Job(String id, int count) {}

    public static class Jobs {
        private final AtomicInteger refusals = new AtomicInteger();

        @TimerTrigger("0 0 3 * * *")
        @QueueOutput("jobs")
        List<Job> plan(Occurrence occurrence) {
            return List.of(new Job("a", occurrence.pastDue() ? -1 : 1), new Job("b", 2));
        }

        @TimerTrigger(value = "1s", zone = "Europe/Oslo")
        @QueueOutput("ticks")
        String tick() {
            return "tick";
        }

        @QueueTrigger("jobs")
        @EventHubOutput("done")
        OutputEvent<Job> work(Event<Job> job, Invocation call) {
            if (job.body().id().equals("busy") && refusals.incrementAndGet() < 5) {
                throw new RetryAfter(Duration.ofMillis(1));
            } else if (job.body().count() > call.attempt()) {
                throw new IllegalStateException("Not yet");
            }
            return OutputEvent.of(job.body()).withKey("all");
        }
    }

    @Stateful
    public static class Counts {
        @EventHubTrigger("done")
        @CosmosOutput(database = "shop", container = "counts")
        Job count(Job job, State<Integer> count, @QueueOutput("seen") Output<String> seen) {
            count.set(count.orElse(0) + 1);
            seen.add(job.id());
            return new Job("all", count.orElse(0));
        }
    }

    @BeforeEach
    void beginAfresh() {
        hub.reset();
    }

    @Test
    void aTimerFeedsAQueueThatFeedsAHubWhoseCountsAreCommittedToCosmosDb() {
        hub.fire("plan");

        assertThat(hub.documents("shop", "counts", Job.class)).containsExactly(new Job("all", 2));
        assertThat(hub.messages("seen", String.class)).containsExactlyInAnyOrder("a", "b");
        assertThat(hub.messages("ticks", String.class)).isEmpty();
    }

    @Test
    void aMessageThatKeepsFailingOrCannotBeReadIsPoisonButRetryAfterUsesNoAttempt() {
        hub.enqueue("jobs", new Job("hard", 3));
        hub.enqueue("jobs", "no JSON");
        hub.enqueue("jobs", new Job("busy", 1));

        assertThat(hub.messages("jobs-poison", String.class))
                .containsExactlyInAnyOrder("{\"id\":\"hard\",\"count\":3}", "no JSON");
        assertThat(hub.outputs("done", Job.class)).containsExactly(new Job("busy", 1));
    }

    @Test
    void aTimerNeedTakeNothing() {
        hub.fire("tick");

        assertThat(hub.messages("ticks", String.class)).containsExactly("tick");
    }
}
