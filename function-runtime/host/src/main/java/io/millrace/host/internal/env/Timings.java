package io.millrace.host.internal.env;

import io.millrace.access.internal.Settings;
import io.millrace.host.internal.records.Member;
import java.time.Duration;

/**
 * How often a host does what. All of an app's hosts must agree on the first three. Only tests change any.
 *
 * @param lease for how long calls may start after a heartbeat was sent that is then confirmed
 * @param deadAfter for how long a member may leave its record unchanged; it must be well above the lease
 * @param commit how soon outputs that wait for a commit get one
 * @param timeLag how far a drained partition's time stays behind the store's clock, for events that are still on their way
 */
public record Timings(
        Duration heartbeat,
        Duration lease,
        Duration deadAfter,
        Duration checkpoint,
        Duration commit,
        Duration timeLag) {
    public static final Timings USUAL = new Timings(
            Duration.ofSeconds(3),
            Duration.ofSeconds(7),
            Member.DEAD_AFTER,
            Duration.ofSeconds(5),
            Duration.ofSeconds(1),
            Duration.ofSeconds(3));
    /** For tests of real processes. They share a busy machine, so their leases are no shorter. */
    public static final Timings QUICK = new Timings(
            Duration.ofSeconds(1),
            USUAL.lease,
            USUAL.deadAfter,
            Duration.ofSeconds(1),
            Duration.ofMillis(200),
            USUAL.timeLag);

    public static final String QUICK_VARIABLE = "QUICK_TIMINGS_FOR_TESTS";

    public static Timings of(Settings settings) {
        return settings.get(QUICK_VARIABLE).isPresent() ? QUICK : USUAL;
    }

    /** For a host that shares a process with its hub and its test. */
    public Timings atOnce() {
        Duration moment = Duration.ofMillis(20);
        return new Timings(heartbeat, lease, deadAfter, moment, moment, Duration.ZERO);
    }
}
