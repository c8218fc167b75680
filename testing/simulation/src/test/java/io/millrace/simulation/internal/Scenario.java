package io.millrace.simulation.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.internal.Backoff;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.simulation.internal.Simulation.Instance;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;

/** What scenario tests share. Besides its own assertions, each must leave every promise unbroken. */
abstract class Scenario {
    static final long SEED = Long.getLong("seed", 1);

    Simulation sim;

    void hubWith(int partitions) {
        System.out.println("Seed: " + SEED);
        sim = new Simulation(SEED, partitions);
    }

    @AfterEach
    void noPromiseWasBroken() {
        assertThat(sim.history.violations()).isEmpty();
    }

    static Duration seconds(long seconds) {
        return Duration.ofSeconds(seconds);
    }

    static RetryPolicy retry(
            int maxAttempts,
            Backoff backoff,
            List<Class<? extends Throwable>> abortOn,
            List<Class<? extends Throwable>> waitOn) {
        return new RetryPolicy(maxAttempts, backoff, abortOn, waitOn, Set.of());
    }

    void catchUp() {
        assertThat(sim.catchUp(Duration.ofMinutes(10)))
                .as("every partition catches up")
                .isTrue();
    }

    void runUntil(BooleanSupplier condition, Duration limit) {
        assertThat(sim.runUntil(condition, limit))
                .as("the condition holds within %s", limit)
                .isTrue();
    }

    void stop(Instance instance) {
        instance.stop();
        runUntil(instance.machine()::isDead, seconds(30));
    }

    void assertEachHandledOnce(List<SentEvent> events) {
        assertThat(events)
                .isNotEmpty()
                .filteredOn(event -> event.successes() != 1)
                .isEmpty();
    }

    long handled() {
        return sim.hub.sent().stream().filter(event -> event.successes() > 0).count();
    }

    Checkpoint checkpoint(int partition) throws IOException {
        return sim.ledger.checkpoint(Integer.toString(partition)).orElseThrow().value();
    }

    /** How many partitions each owner has. */
    Map<String, Long> shares() throws IOException {
        return sim.ledger.ownerships().values().stream()
                .collect(Collectors.groupingBy(stored -> stored.value().owner(), Collectors.counting()));
    }

    List<DeadLetter> deadLetters() throws IOException {
        return sim.appLedger().deadLetters(sim.functionName).list(DeadLetter.Filter.ALL);
    }
}
