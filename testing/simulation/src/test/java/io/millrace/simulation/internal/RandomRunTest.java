package io.millrace.simulation.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RandomRunTest {
    /** {@code -Dseed=N} replays a failure. */
    private static final long FIRST_SEED = Long.getLong("seed", 0);

    @Test
    void noSeedBreaksAPromise() {
        Map<String, Integer> happenings = new TreeMap<>();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + 300; seed++) {
            RandomRun.Result result = RandomRun.run(seed, sim -> {});

            assertThat(result.violations())
                    .as("seed %d; replay it with 'bin/bench simulate --seed %<d'", seed)
                    .isEmpty();
            happenings.putAll(result.happenings());
        }
        assertThat(happenings)
                .containsKeys(
                        "crash",
                        "freeze",
                        "lost reply",
                        "late request",
                        "slow reply",
                        "store outage",
                        "host cut off",
                        "stolen link",
                        "SDK peer",
                        "new log",
                        "busy output",
                        "rewound partition",
                        "skipped event",
                        "redrive",
                        "stall");
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(RandomRun.run(seed, sim -> {})).as("seed %d", seed).isEqualTo(RandomRun.run(seed, sim -> {}));
        }
    }

    @Test
    void withoutTheFenceACheckpointMovesBack() {
        assertThat(firstViolation("Promise 4", sim -> sim.store.checkpointsAreUnconditional = true))
                .isPresent();
    }

    @Test
    void withoutTheDrainAPlannedMoveRepeatsWork() {
        assertThat(firstViolation("Promise 2", sim -> sim.drainTime = Duration.ZERO))
                .isPresent();
    }

    @Test
    void ifStartingHostsHideTheirFunctionsADescriptionIsLost() {
        assertThat(firstViolation("was removed while a host runs", sim -> sim.store.membersHideTheirFunctions = true))
                .isPresent();
    }

    private static Optional<String> firstViolation(String promise, Consumer<Simulation> sabotage) {
        return LongStream.range(0, 300)
                .boxed()
                .flatMap(seed -> RandomRun.run(seed, sabotage).violations().stream())
                .filter(violation -> violation.contains(promise))
                .findFirst();
    }
}
