package io.millrace.engine.internal.failure;

import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.engine.internal.failure.FailurePolicy.Knowledge;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What all of a function's lanes on this host have seen of successes and failures. Any thread may call it. */
public final class Experience {
    private static final int MAX_LESSONS = 256;

    private final RetryPolicy settings;
    private final boolean trusting;
    private final SequencedMap<String, Lesson> lessons = new LinkedHashMap<>(16, 0.75f, true);
    private final AtomicInteger lanes = new AtomicInteger();

    private volatile boolean proven;
    private volatile boolean slowedDown;

    /** When the latest successful call began. It is kept up only after a failure, so that lanes share no write otherwise. */
    private volatile long succeededAt;

    private volatile long failedAt;
    private long possibleOverloads;
    private int longestBadRun;

    public Experience(RetryPolicy settings, boolean trusting, long now) {
        this.settings = settings;
        this.trusting = trusting;
        this.succeededAt = now - 1;
        this.failedAt = now - 1;
    }

    /** A call that began at this time has succeeded, here or on another host. */
    public void succeeded(long startedAt) {
        if (succeededAt - failedAt <= 0 && startedAt - succeededAt > 0) {
            succeededAt = startedAt;
        }
    }

    /** This build has handled an event, outputs and all, here or anywhere. */
    public void prove() {
        if (!proven) {
            proven = true;
        }
    }

    public boolean proven() {
        return proven || trusting;
    }

    public long succeededAt() {
        return succeededAt;
    }

    /** Whether nothing has failed since the last success. */
    public boolean allWasWell() {
        return succeededAt - failedAt > 0;
    }

    /** Notes an event's failure, and gives what the policy may know beside it. */
    public synchronized Knowledge failed(Failure failure, boolean oneOfMany, long now) {
        failed(failure, now);
        Lesson lesson = lesson(failure);
        return new Knowledge(
                proven,
                trusting,
                lesson.quickRetries(settings.maxAttempts(), now),
                slowedDown && lesson.yields(now),
                oneOfMany);
    }

    /** Notes a failure that is nobody's yet, as a batch's is. */
    public synchronized void failed(Failure failure, long now) {
        failedAt = now;
        if (!failure.kind().isCertain()
                && failure.kind() != Failure.Kind.BAD_DATA
                && lesson(failure).mayBeOverload(now)) {
            possibleOverloads++;
        }
    }

    /** An event has used up its attempts. */
    public synchronized void exhausted(Attempts event, long now) {
        if (!event.last().kind().isCertain() && event.waits() >= settings.maxAttempts() - 1) {
            learn(event.last(), lesson(event.last()).exhausted(now));
        }
    }

    /** An event has succeeded on a retry. If it had been set aside, that was an outage, and what it taught was wrong. */
    public synchronized void yielded(Attempts event, boolean wasSetAside, long now) {
        learn(event.last(), wasSetAside ? Lesson.NONE : lesson(event.last()).yielded(event.waits(), now));
        longestBadRun = wasSetAside ? 0 : longestBadRun;
    }

    /** This many events in a row have proved to be bad. */
    public synchronized void badRun(int length) {
        longestBadRun = Math.max(longestBadRun, length);
    }

    public synchronized int longestBadRun() {
        return longestBadRun;
    }

    /** How many failures so far could have come from calling something too often. */
    public synchronized long possibleOverloads() {
        return possibleOverloads;
    }

    public void slowedDown(boolean now) {
        slowedDown = now;
    }

    public int countLanes(int change) {
        return lanes.addAndGet(change);
    }

    private Lesson lesson(Failure failure) {
        return lessons.getOrDefault(failure.signature(), Lesson.NONE);
    }

    private void learn(Failure failure, Lesson lesson) {
        lessons.put(failure.signature(), lesson);
        if (lessons.size() > MAX_LESSONS) {
            lessons.pollFirstEntry();
        }
    }
}
