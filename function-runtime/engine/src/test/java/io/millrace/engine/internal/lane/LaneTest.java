package io.millrace.engine.internal.lane;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.RetryAfter;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.engine.internal.call.Position;
import io.millrace.engine.internal.failure.Experience;
import io.millrace.engine.internal.lane.Effect.Answer;
import io.millrace.engine.internal.memory.ByteBudget;
import io.millrace.engine.internal.memory.LaneBytes;
import io.millrace.spi.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each transition of a lane, as the message that it takes and the effects that it returns. */
class LaneTest {
    private static final long SECOND = 1_000_000_000;
    private static final Sink<String> SINK = new Sink<>() {
        @Override
        public long weigh(String item) {
            return 1;
        }

        @Override
        public Object route(String item) {
            return item;
        }

        @Override
        public CompletionStage<List<Answer>> write(List<String> items) {
            throw new AssertionError("A lane does no I/O");
        }
    };

    private final FunctionPolicy policy = FunctionPolicy.plain("work");
    private final Experience experience = new Experience(policy.retry(), false, 0);
    private final Lane lane = new Lane(
            policy,
            LaneStart.after(-1),
            null,
            experience,
            new LaneBytes(new ByteBudget(1 << 24, Runnable::run), policy, granted -> {}),
            new SplittableRandom(1),
            0);
    private long now;

    @BeforeEach
    void offerThreeEvents() {
        List<FakeEvent> events = LongStream.range(0, 3)
                .mapToObj(number -> new FakeEvent(number, "key"))
                .toList();
        lane.added(events.subList(0, lane.admit(events, 2)), List.of(), new BitSet(), now);
    }

    @Test
    void aCallThatSucceedsFinishesItsEventAndFreesTheNext() {
        LaneCall call = take();
        assertThat(lane.hasWork(now)).isFalse();

        assertThat(lane.ended(call, null, now)).isEmpty();

        assertThat(finished()).isZero();
        assertThat(numberOf(take())).isOne();
    }

    @Test
    void anEventWithOutputsIsFinishedOnlyOnceTheyAreWritten() {
        LaneCall call = take();
        call.emit(SINK, "output");

        assertThat(lane.ended(call, null, now)).containsExactly(new Effect.Send(call));
        assertThat(finished()).isEqualTo(-1);
        lane.outputsSettled(call, null);

        assertThat(finished()).isZero();
    }

    @Test
    void aRefusedOutputMakesALetterAndTheEventIsFinishedOnceThatIsStored() {
        LaneCall call = take();
        call.emit(SINK, "output");
        lane.ended(call, null, now);

        Effect.StoreLetter letter = only(Effect.StoreLetter.class, refused(call));
        assertThat(finished()).isEqualTo(-1);
        lane.letterStored(letter.task());

        assertThat(finished()).isZero();
    }

    @Test
    void aCallThatFailsIsTriedAgainWhenItsTimeHasCome() {
        now = only(Effect.WakeAt.class, lane.ended(take(), new IOException(), now))
                .nanoTime();
        assertThat(lane.hasWork(now)).isFalse();

        lane.timePassed(now);

        assertThat(take().attempt()).isEqualTo(2);
    }

    @Test
    void retryAfterHoldsBackAndUsesNoAttempt() {
        assertThat(lane.ended(take(), new RetryAfter(Duration.ofSeconds(9)), now))
                .containsExactly(new Effect.HoldBack(Duration.ofSeconds(9)));

        assertThat(take().attempt()).isOne();
    }

    @Test
    void anEventThatIsSetAsideBecomesALetterWhenALaterOneSucceeds() {
        failFiveTimes();
        LaneCall later = take();

        assertThat(numberOf(later)).isOne();
        assertThat(only(Effect.StoreLetter.class, lane.ended(later, null, now)).onTrial())
                .isFalse();
    }

    @Test
    void aLetterThatWasOnlyShownIsRemovedWhenItsEventSucceeds() {
        failFiveTimes();
        lane.ended(take(), new NotStarted(), now);
        now += SECOND;
        Effect.StoreLetter shown = only(Effect.StoreLetter.class, lane.timePassed(now));
        lane.letterStored(shown.task());

        Effect.RemoveLetter removal = only(Effect.RemoveLetter.class, lane.ended(take(), null, now));
        assertThat(finished()).isEqualTo(-1);
        lane.letterRemoved(removal.task());

        assertThat(shown.onTrial()).isTrue();
        assertThat(finished()).isZero();
    }

    @Test
    void aDrainEndsWhenTheRunningCallHasAndStartsNoOther() {
        LaneCall call = take();

        assertThat(lane.drain()).isEmpty();
        assertThat(call.stopRequested()).isTrue();
        assertThat(lane.ended(call, null, now)).containsExactly(new Effect.Drained());
        assertThat(lane.hasWork(now)).isFalse();
    }

    @Test
    void aSingleCallGoesFirstIsAnsweredAndMovesNoMark() {
        CompletableFuture<Optional<Object>> result = new CompletableFuture<>();
        lane.callOnce(new FakeEvent(77, "key"), Optional.empty(), result, now);
        LaneCall call = take();
        call.reply("answer");

        assertThat(call.redriven()).isTrue();
        assertThat(only(Effect.Answer.class, lane.ended(call, null, now)).reply())
                .contains("answer");
        assertThat(finished()).isEqualTo(-1);
    }

    private void failFiveTimes() {
        for (int attempt = 1; attempt <= 5; attempt++) {
            now += 20 * SECOND;
            lane.timePassed(now);
            lane.ended(take(), new IOException(), now);
        }
    }

    private LaneCall take() {
        assertThat(lane.hasWork(now)).isTrue();
        return lane.take(1, Long.MAX_VALUE, now);
    }

    private long finished() {
        return lane.mark().finished().map(Position::sequenceNumber).orElse(-1L);
    }

    private static long numberOf(LaneCall call) {
        return call.events().getFirst().sequenceNumber();
    }

    private static <T> T only(Class<T> type, List<Effect> effects) {
        assertThat(effects).filteredOn(type::isInstance).hasSize(1);
        return effects.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow();
    }

    private List<Effect> refused(LaneCall call) {
        lane.outputsSettled(call, new Sink.Unwritable("No"));
        return lane.changed();
    }
}
