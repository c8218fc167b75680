package io.millrace.console.internal.overview;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.view.AppView;
import java.time.Duration;
import java.util.Optional;

/**
 * What the scaler wants.
 *
 * @param cause differs when a decision is worth listing again, as its reason has fresh figures each time
 * @param trouble why instances do not run, if that is known
 */
public record Steering(int wanted, String cause, String reason, Optional<Problem> trouble) {
    /** Three times as long as a scaler leaves its record unchanged. */
    private static final Duration SCALER_GONE_AFTER = Duration.ofSeconds(30);

    /** As a scaler elsewhere has stored it. */
    public static Optional<Steering> storedIn(AppView app) {
        return app.live()
                .scaling()
                .filter(stored -> stored.modified().plus(SCALER_GONE_AFTER).isAfter(app.storeTime()))
                .map(stored -> new Steering(
                        stored.value().instances(), "", stored.value().reason(), Optional.empty()));
    }
}
