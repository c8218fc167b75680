package io.millrace.simulation.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Ordering;
import io.millrace.api.RetryAfter;
import io.millrace.engine.internal.call.FunctionPolicy.Batching;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.simulation.internal.Simulation.Instance;
import io.millrace.spi.Sink;
import java.io.IOException;
import java.net.ConnectException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad events, bad days and bad hosts all end by themselves, with default settings. */
class NeverStuckTest extends Scenario {
    static Stream<Arguments> mixes() {
        return Stream.concat(
                Stream.of(
                        Arguments.of(FailureMix.junk(1000), 60, 1000),
                        Arguments.of(
                                FailureMix.burst(
                                        900, "are duplicate keys", () -> new SQLException("duplicate key", "23505")),
                                60,
                                900),
                        Arguments.of(FailureMix.burst(150, "throw", NullPointerException::new), 60, 150),
                        Arguments.of(FailureMix.atRandom(30, Ordering.PARTITION), 300, 2000),
                        Arguments.of(FailureMix.atRandom(1, Ordering.PARTITION), 120, 50),
                        Arguments.of(FailureMix.oneKeyInTwenty(), 60, 1),
                        Arguments.of(FailureMix.badKeysInALongBacklog(1, 50_000), 60, 1),
                        Arguments.of(FailureMix.badKeysInALongBacklog(3, 5), 1200, 1000),
                        Arguments.of(
                                FailureMix.outage(Duration.ofHours(1), Ordering.PARTITION, IllegalStateException::new),
                                60,
                                0)),
                FailureMix.badDeploys().stream().map(mix -> Arguments.of(mix, 60, 0)));
    }

    @ParameterizedTest
    @MethodSource("mixes")
    void goodEventsAreHandledInOrderAndNoneIsLeftALetter(FailureMix mix, int withinSeconds, int leastLetters) {
        hubWith(1);

        FailureMix.Result result = mix.run(SEED);

        assertThat(result.violations()).isEmpty();
        assertThat(result.drainTime())
                .hasValueSatisfying(time -> assertThat(time).isLessThan(seconds(withinSeconds)));
        assertThat(result.goodLetters()).isZero();
        assertThat(result.letters()).isGreaterThanOrEqualTo(leastLetters);
    }

    @ParameterizedTest
    @EnumSource
    void aBadEventAmongGoodOnesIsGivenUpThoughNoMoreCome(Ordering ordering) throws IOException {
        hubWith(1);
        sim.function.ordering = ordering;
        sim.function.throwsOn = sim.send(20).get(7)::equals;
        sim.startHost();

        runUntil(sim.history::caughtUp, seconds(40));

        assertThat(deadLetters()).hasSize(1);
    }

    @Test
    void anOutageThatBeginsAtABadEventLeavesOnlyThatOneALetter() throws IOException {
        hubWith(1);
        SentEvent bad = sim.send(1000).get(10);
        sim.function.failure = ConnectException::new;
        sim.function.throwsOn = event -> event.sequenceNumber >= 10;
        sim.startHost();
        sim.runFor(Duration.ofMinutes(10));

        sim.function.throwsOn = bad::equals;
        catchUp();

        assertThat(deadLetters()).extracting(DeadLetter::sequenceNumber).containsExactly(10L);
    }

    @Test
    void aSinkThatRefusesEveryOutputHoldsThemAndARollbackLeavesNoLetter() throws IOException {
        hubWith(4);
        sim.function.emits = true;
        sim.function.refusedOutputs = event -> true;
        List<SentEvent> events = sim.send(2000);
        Instance bad = sim.startHost();
        bad.machine().troubled = true;
        sim.runFor(seconds(120));
        assertThat(sim.faults(bad)).isNotEmpty().allMatch(fault -> fault.contains("bad deploy"));

        stop(bad);
        sim.function.refusedOutputs = event -> false;
        sim.startHost();
        catchUp();

        assertThat(deadLetters()).isEmpty();
        assertThat(events).allMatch(event -> event.outputWritten);
    }

    @Test
    void anOutputThatCanNeverBeWrittenCostsOnlyItsOwnEventOfABatch() throws IOException {
        hubWith(1);
        sim.function.batching = new Batching(100, 1 << 20, Duration.ZERO);
        sim.function.failure = () -> new Sink.Unwritable("It is too large.");
        sim.function.throwsOn = event -> event.sequenceNumber % 100 == 50;
        sim.send(1000);
        sim.startHost();

        catchUp();

        assertThat(deadLetters()).hasSize(10);
        assertThat(sim.history.duplicates()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"PARTITION, 1", "KEY, 1", "PARTITION, 100"})
    void anEventThatEndsTheProcessIsTheOnlyLetterWithinFiveStarts(Ordering ordering, int batchSize) throws IOException {
        hubWith(4);
        sim.function.ordering = ordering;
        sim.function.batching = new Batching(batchSize, 1 << 20, Duration.ZERO);
        sim.function.kills = sim.send(400).get(4 * 50 + 1)::equals;

        for (int starts = 0; starts < 5 && !sim.history.caughtUp(); starts++) {
            Instance host = sim.startHost();
            runUntil(() -> host.machine().isDead() || sim.history.caughtUp(), seconds(120));
        }

        assertThat(sim.history.caughtUp()).isTrue();
        assertThat(deadLetters())
                .singleElement()
                .satisfies(letter -> assertThat(letter.sequenceNumber()).isEqualTo(50));
    }

    @Test
    void crashesThatAreNobodysFaultBlameNoEvent() throws IOException {
        hubWith(4);
        sim.send(4000);
        for (int crashes = 0; crashes < 12; crashes++) {
            Instance host = sim.startHost();
            int before = sim.history.calls();
            runUntil(() -> sim.history.calls() > before, seconds(30));
            sim.runFor(sim.world.millisBetween(100, 900));
            host.machine().kill();
        }
        assertThat(sim.status().problems(Duration.ofMinutes(5)))
                .anyMatch(problem -> problem.summary().contains("owners have died"));

        sim.startHost();
        catchUp();

        assertThat(deadLetters()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHostWithASlowStoreOrNoHubGivesItsPartitionsToAPeer(boolean slowStore) throws IOException {
        hubWith(4);
        Machine ailing = sim.startHost().machine();
        Machine peer = sim.startHost().machine();
        sim.sendSteadily(20, seconds(120));
        sim.runFor(seconds(20));

        ailing.troubled = true;
        ailing.storeDelay = slowStore ? seconds(5) : Duration.ZERO;
        ailing.cutOffFromHub = !slowStore;
        sim.runFor(seconds(30));

        assertThat(shares())
                .hasSize(1)
                .allSatisfy((owner, partitions) -> assertThat(owner).contains(peer.name));
        sim.runFor(seconds(80));
        catchUp();
    }

    @Test
    void aCallThatHangsShowsInStatusAfterThirtySeconds() {
        hubWith(1);
        sim.function.duration = event -> Duration.ofMinutes(2);
        sim.send(1);
        sim.startHost();

        sim.runFor(seconds(36));

        assertThat(sim.status().problems(Duration.ofMinutes(5)))
                .singleElement()
                .asString()
                .contains("event 0 has been running for 3");
    }

    @Test
    void anExceptionWhoseMessageThrowsIsRetriedAndThenALetter() throws IOException {
        hubWith(2);
        sim.function.failure = () -> new IllegalStateException() {
            @Override
            public String getMessage() {
                throw new UnsupportedOperationException();
            }
        };
        sim.function.throwsOn = sim.send(100).get(7)::equals;
        sim.startHost();

        catchUp();

        assertThat(deadLetters())
                .singleElement()
                .extracting(DeadLetter::failures)
                .isEqualTo(5);
    }

    @Test
    void aDependencyThatAnswers429CostsNoLetter() throws IOException {
        hubWith(4);
        sim.function.ordering = Ordering.KEY;
        Map<Long, Integer> callsBySecond = new HashMap<>();
        sim.function.throwsOn = event -> callsBySecond.merge(sim.world.elapsed().toSeconds(), 1, Integer::sum) > 50;
        sim.function.failure = () -> new IllegalStateException("429");
        List<SentEvent> events = sim.send(2000);
        sim.startHost();

        runUntil(sim.history::caughtUp, seconds(90));

        assertThat(deadLetters()).isEmpty();
        assertEachHandledOnce(events);
    }

    @Test
    void retryAfterHoldsTheWholeFunctionBackAndUsesNoAttempt() throws IOException {
        hubWith(4);
        sim.function.failure = () -> new RetryAfter(seconds(20));
        sim.function.throwsOn = event -> sim.world.elapsed().toSeconds() < 200;
        List<SentEvent> events = sim.send(100);
        sim.startHost();

        sim.runFor(seconds(190));
        assertThat(sim.history.calls()).isBetween(10, 40);
        catchUp();

        assertThat(deadLetters()).isEmpty();
        assertEachHandledOnce(events);
    }
}
