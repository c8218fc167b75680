package io.millrace.simulation.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StateRunTest {
    /** {@code -Dseed=N} replays a failure. */
    private static final long FIRST_SEED = Long.getLong("seed", 0);

    @Test
    void onNoSeedDoesAnEventTakeEffectOtherThanOnce() {
        Map<String, Integer> happenings = new TreeMap<>();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + 40; seed++) {
            RandomRun.Result result = StateRun.run(seed, StateRun.Shortcut.NONE);
            assertThat(result.violations())
                    .as("seed %d; replay it with 'bin/bench simulate --state --seed %<d'", seed)
                    .isEmpty();
            happenings.putAll(result.happenings());
        }
        assertThat(happenings)
                .containsKeys(
                        "crash",
                        "freeze",
                        "late request",
                        "late send",
                        "function outage",
                        "redrive",
                        "segment",
                        "join",
                        "join and a second stage");
    }

    /** In these a late write brings a removed letter back: just as a redrive comes, and among hosts whose clocks differ. */
    @ParameterizedTest
    @ValueSource(longs = {2505, 8060})
    void aLetterThatComesBackIsNotRedriven(long seed) {
        assertThat(StateRun.run(seed, StateRun.Shortcut.NONE).violations())
                .as("seed %d", seed)
                .isEmpty();
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        assertThat(StateRun.run(FIRST_SEED, StateRun.Shortcut.NONE))
                .isEqualTo(StateRun.run(FIRST_SEED, StateRun.Shortcut.NONE));
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void eachShortcutIsFoundOut(StateRun.Shortcut shortcut) {
        assertThat(LongStream.range(0, 200)
                        .anyMatch(seed -> StateRun.run(seed, shortcut).violations().stream()
                                .anyMatch(violation -> violation.contains("Exactly once"))))
                .isTrue();
    }
}
