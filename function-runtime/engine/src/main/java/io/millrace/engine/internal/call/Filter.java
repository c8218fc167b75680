package io.millrace.engine.internal.call;

import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * Says which events are finished without a call. Its tests must not throw.
 *
 * @param wanted asked once, as an event enters its lane
 * @param inBody whether that takes unpacking or parsing, which must not happen on the loop
 * @param fresh asked then, and again before each call
 */
public record Filter(Predicate<Incoming> wanted, boolean inBody, Predicate<Incoming> fresh) {
    public static final Predicate<Incoming> ANY = event -> true;
    public static final Filter NONE = new Filter(ANY, false, ANY);

    /** The indexes of those that need no call. */
    public BitSet refused(List<? extends Incoming> events) {
        BitSet refused = new BitSet(0);
        for (int i = equals(NONE) ? events.size() : 0; i < events.size(); i++) {
            Incoming event = events.get(i);
            refused.set(i, !event.isPassed() && !(fresh.test(event) && wanted.test(event)));
        }
        return refused;
    }
}
