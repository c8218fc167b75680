package io.millrace.simulation.internal;

import io.millrace.api.Ordering;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.FunctionPolicy.Batching;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.engine.internal.call.Undecodable;
import io.millrace.spi.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The function that simulated hosts run. A test sets its fields; the policy's count for hosts started afterwards. */
public final class SimulatedFunction {
    public static final String NAME = "work";

    public Ordering ordering = Ordering.PARTITION;
    public Batching batching = Batching.SINGLE;
    public int maxConcurrency = 256;
    public double rateLimit;
    public Duration timeout = Duration.ofMinutes(5);
    public RetryPolicy retry = RetryPolicy.DEFAULT;

    /** How long a call takes, by its first event. */
    public Function<SentEvent, Duration> duration = event -> Duration.ofMillis(10);

    /** The events for which a call throws. */
    public Predicate<SentEvent> throwsOn = event -> false;

    public Predicate<SentEvent> rejects = event -> false;
    public Supplier<Exception> failure = () -> new IllegalStateException("It went wrong");
    /** The events whose bodies cannot be decoded. */
    public Predicate<SentEvent> undecodable = event -> false;

    /** The events whose calls end the process. */
    public Predicate<SentEvent> kills = event -> false;

    /** The events whose outputs the output hub refuses for good. */
    public Predicate<SentEvent> refusedOutputs = event -> false;

    public boolean ignoresInterrupts;

    /** Whether each event gives an output, with the event's key. */
    public boolean emits;

    public boolean outputHubBusy;

    /** How much longer than usual the output hub takes to answer. */
    public Duration outputDelay = Duration.ZERO;

    private final World world;
    private final SimulatedHub hub;
    private final History history;

    SimulatedFunction(World world, SimulatedHub hub, History history) {
        this.world = world;
        this.hub = hub;
        this.history = history;
    }

    FunctionPolicy policy(String name) {
        return new FunctionPolicy(
                name,
                ordering,
                FunctionPolicy.Key.OF_THE_PARTITION,
                batching,
                maxConcurrency,
                rateLimit,
                timeout,
                retry,
                false);
    }

    Handler on(Machine machine) {
        OutputHub sink = new OutputHub(machine);
        return call -> {
            List<SentEvent> events = call.events().stream()
                    .map(event -> hub.find(event.partition(), event.sequenceNumber(), event.enqueuedTime()))
                    .toList();
            History.Running running = history.callStarted(machine, events, ordering);
            CompletableFuture<Void> result = new CompletableFuture<>();
            work(
                    machine,
                    call,
                    events.stream().allMatch(undecodable) ? Duration.ZERO : duration.apply(events.getFirst()),
                    () -> {
                        if (events.stream().anyMatch(kills)) {
                            events.forEach(event -> event.failures++);
                            machine.kill();
                            return;
                        }
                        if (call.interrupted()
                                || events.stream().anyMatch(undecodable.negate().and(throwsOn))) {
                            history.callEnded(running, List.of(), emits);
                            result.completeExceptionally(failure.get());
                            return;
                        }
                        for (int i = 0; i < events.size(); i++) {
                            if (undecodable.test(events.get(i))) {
                                call.reject(
                                        call.events().get(i),
                                        new Undecodable(new IOException("The body is not JSON.")));
                            } else if (rejects.test(events.get(i))) {
                                call.reject(call.events().get(i), failure.get());
                            } else if (emits) {
                                call.emit(sink, events.get(i));
                            }
                        }
                        history.callEnded(
                                running,
                                events.stream()
                                        .filter(rejects.or(undecodable).negate())
                                        .toList(),
                                emits);
                        result.complete(null);
                    });
            return result;
        };
    }

    /** In steps, so that a long call notices an interrupt. */
    private void work(Machine machine, Call call, Duration left, Runnable done) {
        Duration step = Collections.min(List.of(left, Duration.ofMillis(200)));
        machine.schedule(step, () -> {
            if (step.equals(left) || (call.interrupted() && !ignoresInterrupts)) {
                done.run();
            } else {
                work(machine, call, left.minus(step), done);
            }
        });
    }

    private final class OutputHub implements Sink<SentEvent> {
        private final Machine machine;

        OutputHub(Machine machine) {
            this.machine = machine;
        }

        @Override
        public long weigh(SentEvent cause) {
            return 20;
        }

        @Override
        public Object route(SentEvent cause) {
            return cause.key;
        }

        @Override
        public long maxBytes() {
            return 1000;
        }

        @Override
        public CompletionStage<List<Answer>> write(List<SentEvent> causes) {
            if (outputHubBusy) {
                world.happened("busy output");
                return machine.after(Duration.ofMillis(5))
                        .thenApply(unused ->
                                Sink.forAll(causes, new Answer.Failed(new IOException("The output hub is busy."))));
            }
            List<Answer> answers = new ArrayList<>();
            for (SentEvent cause : causes) {
                if (refusedOutputs.test(cause)) {
                    cause.failures++;
                    answers.add(new Answer.Refused("The output hub will not take it."));
                } else {
                    history.outputWritten(cause, ordering);
                    answers.add(Answer.WRITTEN);
                }
            }
            return machine.after(world.millisBetween(2, 40).plus(outputDelay)).thenApply(unused -> answers);
        }

        @Override
        public String toString() {
            return "the output hub";
        }
    }
}
