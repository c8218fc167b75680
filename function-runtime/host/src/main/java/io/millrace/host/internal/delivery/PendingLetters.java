package io.millrace.host.internal.delivery;

import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.lane.LaneCall;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.state.internal.keys.Arrival;
import io.millrace.state.internal.keys.Firing;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Makes outputs of a partition's dead letters and their removals, so that they are committed with all else. Use it under the lane's monitor. */
final class PendingLetters {
    /** No request to the store is held up for longer. */
    private static final Duration REMOVED_AGAIN_AFTER = Duration.ofMinutes(2);

    private static final int MAX_REMOVED = 256;
    /** In place of a sequence number. */
    private static final long OF_A_FIRING = -1;

    private static final long OF_A_JOINED_LOG = -2;

    private final Claim claim;
    private final Outgoing outgoing;
    /** A call's thread may read it. */
    private final Map<String, Long> onTrial;

    private final SequencedMap<String, Long> removed;
    /** When this owner removed some of those a second time. */
    private final Map<String, Long> removedAgain = new HashMap<>();
    /** Events up to here may have been set aside by a build without a head. */
    private final long inheritedThrough;

    PendingLetters(Claim claim, Commit start, Outgoing outgoing) {
        this.claim = claim;
        this.outgoing = outgoing;
        this.onTrial = new ConcurrentHashMap<>(start.letters().onTrial());
        this.removed = new LinkedHashMap<>(start.letters().removed());
        this.inheritedThrough = start.progress().prefix().lettersThrough();
        // An earlier event that now succeeds may cancel a timer that was set aside. One that fails again gets its
        // letter again.
        start.letters().onTrial().forEach((id, sequenceNumber) -> {
            if (sequenceNumber == OF_A_FIRING) {
                remove(id);
            }
        });
    }

    void add(Incoming event, Arrival.Source from, Throwable cause, int failures, boolean isOnTrial) {
        DeadLetter letter =
                DeadLetter.of(from.hub(), event, cause, failures, claim.loop().now());
        removed.remove(letter.id());
        if (isOnTrial) {
            onTrial.put(
                    letter.id(),
                    event instanceof Firing
                            ? OF_A_FIRING
                            : from.index() > 0 ? OF_A_JOINED_LOG : event.sequenceNumber());
        } else {
            onTrial.remove(letter.id());
        }
        outgoing.addLetter(new LetterSink.Change(
                letter.id(), letter, new DeadLetter.Content(event.original(), Failures.trace(cause))));
    }

    void succeeded(LaneCall call) {
        if (onTrial.isEmpty() && inheritedThrough < 0 && !call.redriven()) {
            return;
        }
        for (Incoming event : call.handledEvents()) {
            String id = DeadLetter.idOf(event);
            if (onTrial.remove(id) != null || call.redriven() || event.sequenceNumber() <= inheritedThrough) {
                remove(id);
            }
        }
    }

    /** Whether the success of an event may make a letter void. Any thread may ask. */
    boolean mayHave(Incoming event) {
        return event.sequenceNumber() <= inheritedThrough
                || (!onTrial.isEmpty() && onTrial.containsKey(DeadLetter.idOf(event)));
    }

    boolean isOnTrial(String id) {
        return onTrial.containsKey(id);
    }

    /** If a letter has come back that was removed, this removes it again, and says so. */
    boolean removeIfStale(String id) {
        boolean stale = removed.containsKey(id);
        if (stale) {
            remove(id);
        }
        return stale;
    }

    Commit.Letters cut() {
        long now = claim.host().clock().now();
        long longAgo = now - REMOVED_AGAIN_AFTER.toMillis();
        // A redrive may have read a letter just before its second removal, so that is remembered for a while too.
        removed.keySet().removeIf(id -> removedAgain.getOrDefault(id, now) < longAgo);
        removedAgain.keySet().retainAll(removed.keySet());
        removed.forEach((id, at) -> {
            if (at < longAgo && removedAgain.putIfAbsent(id, now) == null) {
                outgoing.addLetter(LetterSink.Change.removal(id));
            }
        });
        return new Commit.Letters(new TreeMap<>(onTrial), new LinkedHashMap<>(removed));
    }

    void remove(String id) {
        removedAgain.remove(id);
        onTrial.remove(id);
        outgoing.addLetter(LetterSink.Change.removal(id));
        removed.putLast(id, claim.host().clock().now());
        if (removed.size() > MAX_REMOVED) {
            removed.pollFirstEntry();
        }
    }
}
