package io.millrace.simulation.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Ordering;
import io.millrace.engine.internal.call.FunctionPolicy.Batching;
import io.millrace.engine.internal.call.Mark;
import io.millrace.simulation.internal.Simulation.Instance;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlowTest extends Scenario {
    @Test
    void oneSlowKeyHoldsUpOnlyItselfAndTheCheckpoint() throws IOException {
        hubWith(1);
        sim.function.ordering = Ordering.KEY;
        sim.function.duration = event -> event.sequenceNumber == 5 ? seconds(10) : Duration.ofMillis(10);
        List<SentEvent> events = sim.send(2000);
        sim.startHost();

        sim.runFor(seconds(8));

        assertEachHandledOnce(events.stream()
                .filter(event -> !event.key.equals(events.get(5).key))
                .toList());
        assertThat(handled()).isEqualTo(1900);
        assertThat(checkpoint(0).sequenceNumber()).isEqualTo(4);
        catchUp();
        assertEachHandledOnce(events);
    }

    @Test
    void noCallStartsBeyondWhatTheCheckpointsBitmapCanHold() throws IOException {
        hubWith(1);
        sim.function.ordering = Ordering.NONE;
        sim.function.duration = event -> event.sequenceNumber == 0 ? seconds(30) : Duration.ofMillis(1);
        sim.send(30_000);
        sim.startHost();

        sim.runFor(seconds(20));

        assertThat(handled()).isEqualTo(Mark.WINDOW - 1);
        assertThat(checkpoint(0).beyond().cardinality()).isEqualTo(Mark.WINDOW - 1);
        catchUp();
    }

    @Test
    void concurrencyIsLimitedAcrossPartitionsAndAWaitingRetryTakesNoSlot() {
        hubWith(4);
        sim.function.ordering = Ordering.NONE;
        sim.function.maxConcurrency = 7;
        sim.function.throwsOn = event -> event.sequenceNumber < 10;
        sim.send(440);
        sim.startHost();

        sim.runFor(seconds(2));

        assertThat(handled()).isEqualTo(400);
        assertThat(sim.history.mostConcurrent()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void aRateLimitCountsEvents(int batchSize) {
        hubWith(4);
        sim.function.batching = new Batching(batchSize, 1 << 20, Duration.ZERO);
        sim.function.rateLimit = 50;
        sim.send(2000);
        sim.startHost();

        sim.runFor(seconds(20));

        assertThat(handled()).isBetween(950L, 1050L);
    }

    @Test
    void aBatchWaitsToFillButNoLongerThanItMay() {
        hubWith(1);
        sim.function.batching = new Batching(100, 1 << 20, seconds(10));
        sim.startHost();
        sim.runFor(seconds(1));

        sim.send(130);
        sim.runFor(seconds(9));
        assertThat(handled()).isEqualTo(100);
        sim.runFor(seconds(2));

        assertThat(handled()).isEqualTo(130);
        assertThat(sim.history.calls()).isEqualTo(2);
    }

    @Test
    void aBatchGoesEarlyWhenTheBudgetIsFull() {
        hubWith(1);
        sim.bufferBytes = 1 << 20;
        sim.function.batching = new Batching(1000, 64 << 20, Duration.ofHours(1));
        IntStream.range(0, 100).forEach(unused -> sim.hub.send(0, "key", 50_000));
        sim.startHost();

        sim.runFor(seconds(10));

        assertThat(handled()).isGreaterThanOrEqualTo(90);
    }

    @ParameterizedTest
    @CsvSource({"32, 150000, 40", "256, 900000, 2"})
    void largeEventsBehindABlockedFunctionStayWithinTheBudget(int partitions, int size, int each) {
        hubWith(partitions);
        sim.bufferBytes = 16 << 20;
        sim.function.duration = event -> sim.world.elapsed().toSeconds() < 60 ? seconds(60) : Duration.ofMillis(10);
        Instance host = sim.startHost();
        sim.send(20 * partitions);
        sim.runFor(seconds(5));

        IntStream.range(0, each * partitions).forEach(i -> sim.hub.send(i % partitions, "key", size));
        long most = 0;
        while (!sim.catchUp(Duration.ofMillis(100))) {
            most = Math.max(most, sim.health(host).bufferedBytes());
            assertThat(sim.world.elapsed()).isLessThan(seconds(300));
        }

        assertThat(most).isBetween(4L << 20, 16L << 20);
        assertThat(sim.health(host).bufferedBytes()).isZero();
        assertEachHandledOnce(sim.hub.sent());
    }

    @Test
    void blockedPartitionsDoNotStarveTheOthersOfMemory() {
        hubWith(8);
        sim.bufferBytes = 4 << 20;
        sim.function.duration = event -> event.partition < 7 ? seconds(200) : Duration.ofMillis(1);
        IntStream.range(0, 800).forEach(i -> sim.hub.send(i % 8, "key", 100_000));
        sim.startHost();

        sim.runFor(seconds(30));

        assertEachHandledOnce(
                sim.hub.sent().stream().filter(event -> event.partition == 7).toList());
    }
}
