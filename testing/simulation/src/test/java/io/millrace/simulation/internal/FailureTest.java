package io.millrace.simulation.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Ordering;
import io.millrace.common.internal.Backoff;
import io.millrace.engine.internal.call.FunctionPolicy.Batching;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.function.Start;
import io.millrace.host.internal.operator.StateChoice;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.trigger.Place;
import io.millrace.simulation.internal.Simulation.Instance;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest extends Scenario {
    private static final Backoff BACKOFF = RetryPolicy.DEFAULT.backoff();

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void anEventThatAlwaysThrowsBecomesTheOnlyDeadLetter(int batchSize) throws IOException {
        hubWith(1);
        sim.function.batching = new Batching(batchSize, 1 << 20, Duration.ZERO);
        sim.function.throwsOn = event -> event.sequenceNumber == 37;
        SentEvent bad = sim.send(100).get(37);

        sim.startHost();
        catchUp();

        assertThat(handled()).isEqualTo(99);
        assertThat(sim.history.duplicates()).isZero();
        DeadLetter letter = deadLetters().getFirst();
        assertThat(deadLetters()).hasSize(1);
        assertThat(letter.sequenceNumber()).isEqualTo(37);
        assertThat(letter.failures()).isEqualTo(5);
        assertThat(letter.error()).isEqualTo("java.lang.IllegalStateException: It went wrong");
        assertThat(sim.appLedger()
                        .deadLetters("work")
                        .content(letter)
                        .orElseThrow()
                        .event())
                .isEqualTo(bad.wire.bytes());
    }

    @Test
    void whileDeadLettersCannotBeStoredTheCheckpointStaysBelowTheEvent() throws IOException {
        hubWith(1);
        sim.store.refusesWrites = name -> name.contains("dead-letters");
        sim.function.throwsOn = event -> event.sequenceNumber == 37;
        sim.send(100);

        Instance host = sim.startHost();
        sim.runFor(seconds(120));

        assertThat(checkpoint(0).sequenceNumber()).isEqualTo(36);
        assertThat(sim.faults(host)).singleElement().asString().contains("dead letter cannot be stored");
        sim.store.refusesWrites = name -> false;
        catchUp();
        assertThat(deadLetters()).hasSize(1);
    }

    @Test
    void aStopDuringAnEndlessRetryLeavesThatEventFirstInLine() throws IOException {
        hubWith(1);
        sim.function.retry = retry(RetryPolicy.UNLIMITED, BACKOFF, List.of(), List.of());
        sim.function.throwsOn = event -> event.sequenceNumber == 3;
        List<SentEvent> events = sim.send(10);
        Instance host = sim.startHost();
        sim.runFor(seconds(600));

        stop(host);
        assertThat(handled()).isEqualTo(3);
        sim.function.throwsOn = event -> false;
        sim.startHost();
        catchUp();

        assertEachHandledOnce(events);
        assertThat(deadLetters()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"PARTITION, 1, 1", "PARTITION, 8, 100", "KEY, 4, 1", "NONE, 4, 1"})
    void aMinuteWithoutTheDatabaseLeavesNoDeadLetter(Ordering ordering, int partitions, int batchSize)
            throws IOException {
        hubWith(partitions);
        sim.function.ordering = ordering;
        sim.function.batching = new Batching(batchSize, 1 << 20, Duration.ZERO);
        Instance host = sim.startHost();
        sim.send(50);
        catchUp();

        sim.function.failure = ConnectException::new;
        sim.function.throwsOn = event -> true;
        sim.sendSteadily(17, seconds(60));
        sim.runFor(seconds(60));
        assertThat(sim.faults(host)).anyMatch(fault -> fault.contains("set aside as for an outage"));
        assertThat(sim.health(host).ready()).isTrue();
        sim.function.throwsOn = event -> false;
        runUntil(() -> handled() > 50, seconds(15));
        catchUp();

        assertThat(deadLetters()).isEmpty();
        assertEachHandledOnce(sim.hub.sent());
    }

    @Test
    void anOutageLeavesNoDeadLetterThoughHostsComeAndGo() throws IOException {
        hubWith(8);
        IntStream.range(0, 4).forEach(unused -> sim.startHost());
        sim.send(80);
        catchUp();
        sim.function.failure = ConnectException::new;
        sim.function.throwsOn = event -> true;
        sim.send(1000);
        sim.runFor(seconds(60));
        assertThat(deadLetters()).as("shown meanwhile").isNotEmpty();
        stop(sim.liveHosts().getFirst());
        sim.liveHosts().getFirst().machine().kill();
        sim.runFor(seconds(60));

        sim.function.throwsOn = event -> false;
        catchUp();

        assertThat(deadLetters()).isEmpty();
        assertEachHandledOnce(sim.hub.sent());
    }

    @Test
    void aLoneBadEventIsShownAtOnceAndGivenUpWhenALaterOneSucceeds() throws IOException {
        hubWith(1);
        sim.function.undecodable = event -> event.sequenceNumber == 0;
        sim.send(1);
        sim.startHost();
        sim.runFor(seconds(5));
        assertThat(deadLetters()).hasSize(1);
        assertThat(checkpoint(0).sequenceNumber()).isEqualTo(-1);
        assertThat(sim.status().functions().getFirst().backlog()).contains(0L);
        assertThat(sim.faults(sim.liveHosts().getFirst())).isEmpty();

        sim.send(1);
        catchUp();

        assertThat(deadLetters()).hasSize(1);
    }

    @Test
    void anotherHostsSuccessesShowThatTheEventsAreToBlame() throws IOException {
        hubWith(2);
        sim.startHost();
        sim.startHost();
        sim.runFor(seconds(10));
        sim.function.throwsOn = event -> event.partition == 0;

        sim.sendSteadily(10, seconds(90));
        sim.runFor(seconds(90));

        assertThat(deadLetters()).hasSizeGreaterThan(4);
    }

    @Test
    void whatFinishedBeyondAFailingEventIsNotRepeatedAfterAMove() throws IOException {
        hubWith(1);
        sim.function.ordering = Ordering.NONE;
        sim.function.throwsOn = event -> event.sequenceNumber == 3;
        List<SentEvent> events = sim.send(5);
        Instance host = sim.startHost();
        sim.runFor(seconds(3));

        stop(host);
        assertThat(checkpoint(0).sequenceNumber()).isEqualTo(2);
        sim.function.throwsOn = event -> false;
        sim.startHost();
        catchUp();

        assertEachHandledOnce(events);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 30})
    void aBuildThatRejectsEverythingIsHeld(int batchSize) throws IOException {
        hubWith(4);
        sim.function.batching = new Batching(batchSize, 1 << 20, Duration.ZERO);
        sim.function.rejects = event -> true;
        sim.send(5000);

        Instance host = sim.startHost();
        sim.runFor(seconds(120));

        assertThat(deadLetters()).hasSizeBetween(1, 100);
        assertThat(checkpoint(0).sequenceNumber()).isEqualTo(-1);
        assertThat(sim.faults(host)).hasSize(4).allMatch(fault -> fault.contains("bad deploy"));
    }

    @Test
    void aRejectedEventLeavesTheRestOfItsBatchHandled() throws IOException {
        hubWith(1);
        sim.function.batching = new Batching(100, 1 << 20, Duration.ZERO);
        sim.function.rejects = event -> event.sequenceNumber % 2 == 0;
        sim.send(1000);

        sim.startHost();
        catchUp();

        assertThat(deadLetters()).hasSize(500);
        assertThat(handled()).isEqualTo(500);
        assertThat(sim.history.calls()).isLessThan(15);
    }

    @Test
    void aCauseToAbortOnIsTriedOnceAndACauseToWaitOnForEver() throws IOException {
        hubWith(1);
        sim.function.retry = retry(5, BACKOFF, List.of(ArithmeticException.class), List.of(IOException.class));
        sim.send(1);
        sim.function.throwsOn = event -> event.sequenceNumber > 0;
        sim.function.failure = () -> new RuntimeException(new ArithmeticException());
        SentEvent aborted = sim.send(1).getFirst();
        sim.startHost();
        catchUp();

        sim.function.failure = () -> new UncheckedIOException(new NoSuchFileException("gone"));
        SentEvent waiting = sim.send(1).getFirst();
        sim.runFor(Duration.ofMinutes(30));

        assertThat(aborted.failures()).isOne();
        assertThat(waiting.failures()).isGreaterThan(100);
        assertThat(deadLetters()).extracting(DeadLetter::sequenceNumber).containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCallThatHangsIsNamedWhileFifteenPartitionsKeepMoving(boolean ignoresInterrupts) {
        hubWith(16);
        sim.function.ignoresInterrupts = ignoresInterrupts;
        sim.function.duration =
                event -> event.partition == 7 && event.sequenceNumber == 2 ? Duration.ofDays(1) : Duration.ofMillis(10);
        sim.sendSteadily(16, seconds(335));
        Instance host = sim.startHost();

        sim.runFor(seconds(340));

        assertThat(sim.hub.sent()).filteredOn(event -> event.partition != 7).allMatch(event -> event.successes() == 1);
        assertThat(sim.faults(host))
                .singleElement()
                .asString()
                .contains("partition 7", "vent 2 ", "timeout of 300000 ms");
        assertThat(sim.health(host).stuck()).hasSize(ignoresInterrupts ? 1 : 0);
    }

    @Test
    void aBusyOutputHubDelaysOutputsButRepeatsNoCall() throws IOException {
        hubWith(4);
        sim.function.emits = true;
        sim.function.outputHubBusy = true;
        List<SentEvent> events = sim.send(2000);
        Instance host = sim.startHost();

        sim.runFor(seconds(60));
        assertThat(checkpoint(0).sequenceNumber()).isEqualTo(-1);
        assertThat(sim.faults(host)).isNotEmpty().allMatch(fault -> fault.contains("the output hub"));
        sim.function.outputHubBusy = false;
        catchUp();

        assertEachHandledOnce(events);
        assertThat(events).allMatch(event -> event.outputWritten);
    }

    @Test
    void anOutputThatGetsNoAnswerShowsInHealthUntilItDoes() {
        hubWith(1);
        sim.function.emits = true;
        sim.function.outputDelay = seconds(100);
        sim.send(1);
        Instance host = sim.startHost();

        sim.runFor(seconds(70));
        assertThat(sim.faults(host)).singleElement().asString().contains("the output hub", "no answer");

        catchUp();
        assertThat(sim.faults(host)).isEmpty();
    }

    @Test
    void anEventThatIsHandedBackToWaitForItsNextOwnerIsNoFailureToWarnOf() {
        hubWith(1);
        sim.function.retry = retry(5, BACKOFF, List.of(), List.of(IOException.class));
        sim.function.throwsOn = event -> true;
        sim.function.failure = IOException::new;
        sim.function.duration = event -> seconds(10);
        SentEvent event = sim.send(1).getFirst();
        Instance host = sim.startHost();
        runUntil(() -> sim.history.calls() == 1, seconds(10));

        stop(host);

        assertThat(event.failures()).isOne();
        assertThat(sim.warnings).isEmpty();
    }

    @Test
    void deadLettersAreKeptUntilTheirRetentionEnds() throws IOException {
        hubWith(1);
        sim.settings = new HostedFunction.Settings(
                Start.Fixed.OLDEST, true, "", Optional.of(Duration.ofHours(1)), Optional.empty(), List.of());
        sim.history.lettersMayExpire = true;
        sim.function.rejects = event -> event.sequenceNumber == 1;
        sim.send(2);
        sim.startHost();
        sim.runFor(Duration.ofMinutes(59));
        assertThat(deadLetters()).hasSize(1);
        sim.runFor(Duration.ofMinutes(12));

        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void failuresThatTheSettingsSayToWaitOnUseUpNoAttempt() throws IOException {
        hubWith(2);
        sim.function.retry = retry(5, RetryPolicy.DEFAULT.backoff(), List.of(), List.of(IOException.class));
        SentEvent bad = sim.hub.send(0, "bad", 10);
        sim.function.throwsOn = bad::equals;
        sim.function.failure = () -> bad.failures() <= 4 ? new IOException() : new IllegalStateException();
        sim.sendSteadily(10, seconds(120));
        sim.startHost();

        catchUp();

        assertThat(bad.failures()).isEqualTo(4 + 5);
    }

    @Test
    void anEventThatFailsAgainAfterARewindHasItsLetterRenewed() throws IOException {
        hubWith(1);
        sim.function.rejects = event -> event.sequenceNumber == 1;
        sim.send(3);
        sim.startHost();
        catchUp();
        long first = deadLetters().getFirst().failedAt();

        sim.runFor(seconds(600));
        sim.operator().rewind(Map.of("0", Place.Edge.START), StateChoice.KEEP, move -> {});
        sim.runFor(seconds(30));

        assertThat(deadLetters())
                .singleElement()
                .extracting(DeadLetter::failedAt)
                .matches(at -> at > first + 600_000);
        assertThat(sim.appLedger()
                        .deadLetters("work")
                        .removeOlderThan(sim.world.time().minusSeconds(300)))
                .isZero();
    }
}
