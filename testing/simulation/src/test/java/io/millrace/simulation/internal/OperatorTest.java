package io.millrace.simulation.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.api.Ordering;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.host.internal.operator.Operator.Move;
import io.millrace.host.internal.operator.StateChoice;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Redrive;
import io.millrace.host.internal.trigger.Place;
import io.millrace.simulation.internal.Simulation.Instance;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperatorTest extends Scenario {
    private final List<Move> moves = new ArrayList<>();

    @Test
    void aPauseOutlivesEveryHost() throws IOException {
        hubWith(2);
        Instance host = sim.startHost();
        catchUp();
        sim.appLedger().pause("work");
        sim.runFor(seconds(4));
        List<SentEvent> events = sim.send(10);
        stop(host);

        sim.startHost();
        sim.runFor(seconds(60));
        assertThat(handled()).isZero();
        sim.appLedger().resume("work");
        catchUp();

        assertEachHandledOnce(events);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRewindRepeatsExactlyTheChosenEvents(boolean whileRunning) {
        hubWith(2);
        sim.send(200);
        Instance host = sim.startHost();
        catchUp();
        if (!whileRunning) {
            stop(host);
        }
        int calls = sim.history.calls();

        finish(sim.operator()
                        .rewind(
                                Map.of("0", new Place.SequenceNumber(90), "1", Place.Edge.START),
                                StateChoice.KEEP,
                                moves::add))
                .join();
        sim.startHost();
        catchUp();

        assertThat(moves).extracting(move -> move.from().sequenceNumber()).containsExactly(99L, 99L);
        assertThat(sim.history.calls() - calls).isEqualTo(10 + 100);
    }

    @Test
    void aRewindIsRefusedBesideAnSdkHost() {
        hubWith(2);
        sim.startHost();
        sim.runFor(seconds(2));
        sim.startSdkPeer();
        sim.runFor(seconds(5));

        assertThatThrownBy(
                        finish(sim.operator().rewind(Map.of("0", Place.Edge.START), StateChoice.KEEP, moves::add))
                                ::join)
                .hasMessageContaining("An Azure SDK host");

        assertThat(moves).isEmpty();
    }

    @Test
    void aSkipFreesAWaitingPartitionAndKeepsWhatFinishedBeyond() throws IOException {
        hubWith(1);
        sim.function.ordering = Ordering.KEY;
        sim.function.retry = retry(RetryPolicy.UNLIMITED, RetryPolicy.DEFAULT.backoff(), List.of(), List.of());
        sim.function.throwsOn = event -> event.sequenceNumber == 3;
        sim.send(100);
        sim.startHost();
        sim.runFor(seconds(20));

        assertThatThrownBy(finish(sim.operator().skip("0", 1, "", moves::add))::join)
                .hasMessageContaining("no longer blocks");
        finish(sim.operator().skip("0", 2, "", moves::add)).join();
        catchUp();

        assertThat(deadLetters()).extracting(DeadLetter::sequenceNumber).containsExactly(3L);
        assertThat(handled()).isEqualTo(99);
        assertThat(sim.history.duplicates()).isZero();
    }

    @Test
    void aRedriveTriesEachLetterOnceAtItsRateEvenAcrossAMove() throws IOException {
        hubWith(2);
        List<SentEvent> events = sim.send(40);
        sim.function.rejects = events::contains;
        sim.send(2);
        Instance host = sim.startHost();
        catchUp();
        sim.history.redriving = true;
        sim.function.rejects = event -> false;
        sim.function.throwsOn = event -> event.sequenceNumber == 4;

        sim.appLedger().putRedrive("r", Redrive.request("work", DeadLetter.Filter.ALL, 2), null);
        sim.runFor(seconds(10));
        assertThat(handled()).isBetween(10L, 20L);
        stop(host);
        sim.startHost();
        sim.runFor(seconds(30));

        Redrive done = sim.appLedger().redrive("r").orElseThrow().value();
        assertThat(List.of(done.done(), done.succeeded(), done.failed())).isEqualTo(List.of(true, 38, 2));
        assertThat(events).allMatch(event -> event.successes() + event.failures() == 2);
        assertThat(deadLetters()).extracting(DeadLetter::failures).containsExactly(2, 2);
    }

    @Test
    void aRedriveRunsEachLetterOnThePartitionsOwner() throws IOException {
        hubWith(4);
        sim.function.rejects = event -> event.sequenceNumber > 0;
        sim.startHost();
        sim.startHost();
        sim.runFor(seconds(10));
        List<SentEvent> events = sim.send(24);
        catchUp();

        sim.history.redriving = true;
        sim.function.rejects = event -> false;
        sim.appLedger().putRedrive("r", Redrive.request("work", DeadLetter.Filter.ALL, 100), null);
        sim.runFor(seconds(15));

        assertEachHandledOnce(events);
    }

    private <T> CompletableFuture<T> finish(CompletableFuture<T> command) {
        runUntil(command::isDone, seconds(30));
        return command;
    }
}
