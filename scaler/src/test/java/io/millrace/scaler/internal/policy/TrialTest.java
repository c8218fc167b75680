package io.millrace.scaler.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class TrialTest {
    @Test
    void aScaleOutIsJudgedEvenIfAnAutoscalerLeavesOutItsLastTenth() {
        Trial trial = Trial.None.NONE
                .scaledOut(16, 32, 1000)
                .next(Duration.ZERO, 32, 30, 1000, true)
                .next(Trial.SETTLING_TIME, 32, 30, 1000, true);

        assertThat(trial.ceiling(Trial.SETTLING_TIME)).isEqualTo(16);
    }
}
