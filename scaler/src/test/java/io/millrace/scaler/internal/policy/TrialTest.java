package io.millrace.scaler.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class TrialTest {
    @Test
    void aScaleOutIsJudgedEvenIfAnAutoscalerLeavesOutItsLastTenth() {
        Trial trial = Trial.None.NONE
                .scaledOut(16, 32, 1000, false)
                .next(Duration.ZERO, new Trial.Progress(32, 30, 1000, 60, 33), true)
                .next(Trial.SETTLING_TIME, new Trial.Progress(32, 30, 1000, 60, 33), true);

        assertThat(trial.ceiling(Trial.SETTLING_TIME)).isEqualTo(16);
    }

    @Test
    void aScaleOutThatMeetsALimitOnTheWayKeepsOnlyTheHostsThatTheLimitCanFeed() {
        Trial.Progress slowed = new Trial.Progress(32, 10, 2000, 500, 200);
        Trial trial = Trial.None.NONE
                .scaledOut(3, 10, 1000, true)
                .next(Duration.ZERO, slowed, true)
                .next(Trial.SETTLING_TIME, slowed, true);

        assertThat(trial.ceiling(Trial.SETTLING_TIME)).isEqualTo(4);
    }
}
