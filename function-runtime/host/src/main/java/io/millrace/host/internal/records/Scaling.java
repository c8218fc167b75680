package io.millrace.host.internal.records;

/**
 * The leading scaler's latest decision.
 *
 * @param describedVersion the deployed version that a host was last seen to describe, or empty
 */
public record Scaling(int instances, String reason, String describedVersion) {
    public Scaling {
        reason = Records.brief(reason);
    }
}
