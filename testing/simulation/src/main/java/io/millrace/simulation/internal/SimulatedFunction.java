package io.millrace.simulation.internal;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Event;
import io.millrace.api.Ordering;
import io.millrace.engine.internal.Backoff;
import io.millrace.engine.internal.Call;
import io.millrace.engine.internal.FunctionPolicy;
import io.millrace.engine.internal.FunctionPolicy.Batching;
import io.millrace.engine.internal.Handler;
import io.millrace.engine.internal.RetryPolicy;
import io.millrace.engine.internal.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The function that simulated hosts run. A test sets its fields; the policy's count for hosts started afterwards. */
public final class SimulatedFunction {
    public static final String NAME = "work";
    public static final RetryPolicy DEFAULT_RETRY =
            new RetryPolicy(5, new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(10)), List.of(), List.of());

    public Ordering ordering = Ordering.PARTITION;
    public Batching batching = Batching.SINGLE;
    public int maxConcurrency = 256;
    public double rateLimit;
    public Duration timeout = Duration.ofMinutes(5);
    public RetryPolicy retry = DEFAULT_RETRY;

    /** How long a call takes, by its first event. */
    public Function<SentEvent, Duration> duration = event -> Duration.ofMillis(10);

    /** The events for which a call throws. */
    public Predicate<SentEvent> throwsOn = event -> false;

    public Predicate<SentEvent> rejects = event -> false;
    public Supplier<Exception> failure = () -> new IllegalStateException("It went wrong");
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
                name, ordering, Event::partitionKey, batching, maxConcurrency, rateLimit, timeout, retry);
    }

    Handler on(Machine machine) {
        OutputHub sink = new OutputHub(machine);
        return call -> {
            List<SentEvent> events = call.events().stream()
                    .map(event -> hub.find(event.partition(), event.sequenceNumber(), event.enqueuedTime()))
                    .toList();
            History.Running running = history.callStarted(machine, events, ordering, retry.maxAttempts());
            CompletableFuture<Void> result = new CompletableFuture<>();
            work(machine, call, duration.apply(events.getFirst()), () -> {
                if (call.interrupted() || events.stream().anyMatch(throwsOn)) {
                    history.callEnded(running, List.of(), emits);
                    result.completeExceptionally(failure.get());
                    return;
                }
                for (int i = 0; i < events.size(); i++) {
                    if (rejects.test(events.get(i))) {
                        events.get(i).rejected = true;
                        call.reject(call.events().get(i), failure.get());
                    } else if (emits) {
                        sink.emit(call, events.get(i));
                    }
                }
                history.callEnded(
                        running, events.stream().filter(rejects.negate()).toList(), emits);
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

    private final class OutputHub implements Sink {
        private final Machine machine;
        private final IdentityHashMap<byte[], SentEvent> causes = new IdentityHashMap<>();

        OutputHub(Machine machine) {
            this.machine = machine;
        }

        void emit(Call call, SentEvent event) {
            byte[] output = encode(event.key, new byte[20], null, Map.of());
            causes.put(output, event);
            call.emit(this, event.key, output);
        }

        @Override
        public byte[] encode(
                @Nullable String key, byte[] body, @Nullable String contentType, Map<String, Object> properties) {
            return body;
        }

        @Override
        public int batchBytes() {
            return 1000;
        }

        @Override
        public CompletionStage<Void> write(@Nullable String key, List<byte[]> outputs) {
            CompletableFuture<Void> accepted = new CompletableFuture<>();
            if (outputHubBusy) {
                world.happened("busy output");
                machine.schedule(
                        Duration.ofMillis(5),
                        () -> accepted.completeExceptionally(new IOException("The output hub is busy.")));
            } else {
                outputs.forEach(output -> history.outputWritten(requireNonNull(causes.remove(output)), ordering));
                machine.schedule(world.millisBetween(2, 40).plus(outputDelay), () -> accepted.complete(null));
            }
            return accepted;
        }

        @Override
        public String toString() {
            return "the output hub";
        }
    }
}
