package io.millrace.timer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Occurrence;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.records.TimerState;
import io.millrace.store.Store;
import io.millrace.store.internal.MemoryStore;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TimerPlanTest {
    private static final Schedule HOURLY = Schedule.parse("0 0 * * * *", "UTC");
    private static final Instant EIGHT = Instant.parse("2026-01-31T08:00:00Z");
    private static final Instant NINE = EIGHT.plusSeconds(3600);
    private static final TimerState AFTER_EIGHT =
            TimerPlan.after(HOURLY, new Occurrence(EIGHT, false), EIGHT.plusSeconds(1));

    @Test
    void aNewTimerBeginsNow() {
        assertThat(TimerPlan.next(
                        HOURLY, new TimerPlan.Seen(Optional.empty(), false), "me", true, EIGHT.plusSeconds(60)))
                .isInstanceOfSatisfying(
                        TimerPlan.Write.class,
                        write -> assertThat(write.state().next()).isEqualTo(NINE.toEpochMilli()));
    }

    @Test
    void anOccurrenceIsClaimedWhenItIsDue() {
        assertThat(next(AFTER_EIGHT, false, NINE.minusSeconds(3))).isEqualTo(new TimerPlan.Wait(Duration.ofSeconds(3)));
        assertThat(next(AFTER_EIGHT, false, NINE))
                .isEqualTo(new TimerPlan.Run(AFTER_EIGHT.heldBy("me"), new Occurrence(NINE, false)));
    }

    @Test
    void allThatWasMissedRunsOnceAsPastDue() {
        Instant evening = NINE.plusSeconds(10 * 3600 + 60);

        assertThat(next(AFTER_EIGHT, false, evening))
                .isEqualTo(new TimerPlan.Run(AFTER_EIGHT.heldBy("me"), new Occurrence(NINE, true)));
        assertThat(next(TimerPlan.after(HOURLY, new Occurrence(NINE, true), evening), false, evening))
                .isInstanceOf(TimerPlan.Wait.class);
    }

    @Test
    void anothersOccurrenceIsTakenOverOnlyOnceItIsNoMember() {
        assertThat(next(AFTER_EIGHT.heldBy("other"), true, NINE.plusSeconds(7200)))
                .isInstanceOf(TimerPlan.Wait.class);
        assertThat(next(AFTER_EIGHT.heldBy("other"), false, NINE))
                .isEqualTo(new TimerPlan.Run(AFTER_EIGHT.heldBy("me"), new Occurrence(NINE, true)));
    }

    @Test
    void aClockThatWasSetBackRepeatsNothing() {
        assertThat(TimerPlan.after(HOURLY, new Occurrence(EIGHT, false), EIGHT.minusSeconds(30))
                        .next())
                .isEqualTo(NINE.toEpochMilli());
    }

    @Test
    void aChangedScheduleMakesNothingPastDue() {
        assertThat(TimerPlan.next(
                        Schedule.parse("0 * * * * *", "UTC"),
                        new TimerPlan.Seen(Optional.of(AFTER_EIGHT), false),
                        "me",
                        true,
                        NINE.minusSeconds(630)))
                .isInstanceOfSatisfying(
                        TimerPlan.Write.class,
                        write -> assertThat(write.state().next())
                                .isEqualTo(NINE.minusSeconds(600).toEpochMilli()));
    }

    @Test
    void theFirstVersionOfItsRecordOpens() throws IOException {
        Store store = new MemoryStore(InstantSource.system());
        try (InputStream golden = getClass().getResourceAsStream("/golden/timer-1.json")) {
            store.create(
                    "_millrace/timers/app/sweep",
                    Map.of("millrace", new String(golden.readAllBytes(), UTF_8).strip()),
                    new byte[0]);
        }

        assertThat(new AppRecords(store, "app").timer("sweep").map(Stored::value))
                .contains(AFTER_EIGHT.heldBy("millrace-a-1"));
    }

    private static TimerPlan.Step next(TimerState stored, boolean holderIsAlive, Instant now) {
        return TimerPlan.next(HOURLY, new TimerPlan.Seen(Optional.of(stored), holderIsAlive), "me", false, now);
    }
}
