package io.millrace.ledger.internal;

/**
 * An operator's request to try dead letters again, and how far it has got.
 *
 * @param perSecond the most letters to try in a second
 * @param host the member that is carrying it out, or empty
 * @param after the id of the last letter that was tried, or empty
 */
public record Redrive(
        String function,
        DeadLetter.Filter filter,
        double perSecond,
        String host,
        String after,
        int succeeded,
        int failed,
        boolean done) {
    public static Redrive request(String function, DeadLetter.Filter filter, double perSecond) {
        return new Redrive(function, filter, perSecond, "", "", 0, 0, false);
    }

    public Redrive heldBy(String member) {
        return new Redrive(function, filter, perSecond, member, after, succeeded, failed, done);
    }

    public Redrive tried(DeadLetter letter, boolean success) {
        return new Redrive(
                function,
                filter,
                perSecond,
                host,
                letter.id(),
                succeeded + (success ? 1 : 0),
                failed + (success ? 0 : 1),
                done);
    }

    public Redrive finished() {
        return new Redrive(function, filter, perSecond, "", after, succeeded, failed, true);
    }
}
