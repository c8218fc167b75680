package io.millrace.host.internal.records;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;

/**
 * The leading scaler's latest decision.
 *
 * @param describedVersion the deployed version that a host was last seen to describe, or empty
 * @param capacities the events a second that one instance was measured to do, by function
 */
public record Scaling(
        int instances,
        String reason,
        String describedVersion,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Double> capacities) {
    public Scaling {
        reason = Records.brief(reason);
        capacities = requireNonNullElse(capacities, Map.of());
    }
}
