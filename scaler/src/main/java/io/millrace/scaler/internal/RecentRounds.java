package io.millrace.scaler.internal;

import io.millrace.scaler.internal.policy.Decision;
import io.millrace.scaler.internal.view.Snapshot.Logged;
import io.millrace.scaler.internal.view.Snapshot.Point;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The recent past, for the dashboard. */
final class RecentRounds {
    /** Half an hour of rounds. */
    private static final int MAX_POINTS = 900;

    private static final int MAX_DECISIONS = 30;

    private final Deque<Point> points = new ArrayDeque<>();
    private final Deque<Logged> decisions = new ArrayDeque<>();

    void add(Point point) {
        points.addLast(point);
        if (points.size() > MAX_POINTS) {
            points.removeFirst();
        }
    }

    /** Keeps a decision, and says so, if its count or cause is new. Its reason has fresh figures each round. */
    boolean add(Instant time, Decision decision) {
        Logged last = decisions.peekFirst();
        if (last != null
                && last.decision().instances() == decision.instances()
                && last.decision().cause() == decision.cause()) {
            return false;
        }
        decisions.addFirst(new Logged(time, decision));
        if (decisions.size() > MAX_DECISIONS) {
            decisions.removeLast();
        }
        return true;
    }

    List<Point> points() {
        return List.copyOf(points);
    }

    List<Logged> decisions() {
        return List.copyOf(decisions);
    }
}
