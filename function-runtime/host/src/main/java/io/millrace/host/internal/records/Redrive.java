package io.millrace.host.internal.records;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An operator's request to try dead letters again, and how far it has got.
 *
 * @param perSecond the most letters to try in a second
 * @param host the member that is carrying it out, or empty
 * @param after letters up to this id have been tried, as have those that bear the request's id
 * @param waitsFor a partition whose owner is to go on with it, or null for any
 */
public record Redrive(
        String function,
        DeadLetter.Filter filter,
        double perSecond,
        String host,
        String after,
        int succeeded,
        int failed,
        boolean done,
        @Nullable String waitsFor) {
    public static Redrive request(String function, DeadLetter.Filter filter, double perSecond) {
        return new Redrive(function, filter, perSecond, "", "", 0, 0, false, null);
    }

    /** Hosts take requests in order of id. */
    public static String newId(Instant now) {
        return now.toEpochMilli() + "-" + UUID.randomUUID();
    }

    public Redrive heldBy(String member) {
        return new Redrive(function, filter, perSecond, member, after, succeeded, failed, done, null);
    }

    public Redrive leftTo(@Nullable String partition) {
        return new Redrive(function, filter, perSecond, "", after, succeeded, failed, done, partition);
    }

    public Redrive tried(boolean success) {
        return new Redrive(
                function,
                filter,
                perSecond,
                host,
                after,
                succeeded + (success ? 1 : 0),
                failed + (success ? 0 : 1),
                done,
                waitsFor);
    }

    public Redrive finished() {
        return new Redrive(function, filter, perSecond, "", after, succeeded, failed, true, null);
    }
}
