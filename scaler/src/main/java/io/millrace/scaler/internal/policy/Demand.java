package io.millrace.scaler.internal.policy;

import io.millrace.scaler.internal.policy.Decision.Cause;
import io.millrace.scaler.internal.policy.Rates.Pace;
import io.millrace.scaler.internal.policy.Sample.FunctionSample;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What is known of one function, and how many instances it wants. */
public final class Demand {
    static final Demand UNKNOWN = new Demand(
            Rates.NONE, Capacity.UNKNOWN, Trial.None.NONE, Weights.EVEN, false, new Decision(0, Cause.IDLE, ""));

    /** A host lags once its backlog is more than it handles in this time. */
    private static final double LAG_SECONDS = 1;

    private static final double FLAT_OUT = 0.9;

    /** While capacity is a guess, the count grows at most this many times in a step, since a host that is warming up reads low. */
    private static final int GROWTH = 4;

    /** Before anything is measured, a burst gets up to this many instances, and each must have this many events to start on. */
    private static final int MOST_UNMEASURED = 4;

    private static final int BACKLOG_PER_UNMEASURED = 2000;

    /** New weights move partitions, which is not worth doing again before the last moves have shown their effect. */
    private static final Duration WEIGHTS_KEPT_FOR = Duration.ofSeconds(10);

    private record Weights(List<Integer> values, Duration since) {
        static final Weights EVEN = new Weights(List.of(), Duration.ofDays(-1));
    }

    private final Rates rates;
    private final Capacity capacity;
    private final Trial trial;
    private final Weights weights;
    private final boolean active;
    private final Decision wish;

    private Demand(Rates rates, Capacity capacity, Trial trial, Weights weights, boolean active, Decision wish) {
        this.rates = rates;
        this.capacity = capacity;
        this.trial = trial;
        this.weights = weights;
        this.active = active;
        this.wish = wish;
    }

    public Rates rates() {
        return rates;
    }

    public Capacity capacity() {
        return capacity;
    }

    /** Of its partitions, for hosts to balance by. Empty means that all weigh the same. */
    public List<Integer> weights() {
        return weights.values();
    }

    /** Whether it had any work in the latest sample. */
    boolean active() {
        return active;
    }

    Decision wish() {
        return wish;
    }

    Demand remembering(double perSecond) {
        return capacity.perSecond() > 0
                ? this
                : new Demand(rates, new Capacity(perSecond, true), trial, weights, active, wish);
    }

    Demand next(FunctionSample sample, Duration now, int instances, Bounds bounds) {
        if (sample.blind().isPresent()) {
            // A hub that does not answer may be full. One that does not exist is not.
            int wanted = sample.blind().get().gone() ? 0 : instances;
            return new Demand(
                    rates,
                    capacity,
                    Trial.None.NONE,
                    weights,
                    wanted > 0,
                    Decision.of(
                            wanted,
                            Cause.HOLD,
                            "The backlog of %s is not known. %s",
                            sample.name(),
                            sample.blind().get().reason()));
        }
        Rates latest = rates.next(sample);
        boolean hasWork = sample.backlog() > 0 || latest.endsDifferFrom(rates) || latest.anyHostIsBusy();
        if (sample.paused() || (sample.failing() && latest.completing() == 0)) {
            // Any beyond the first were only a guess, if nothing has been measured.
            Decision hold = Decision.of(
                    capacity.perSecond() == 0 ? Math.min(instances, 1) : instances,
                    Cause.HOLD,
                    "%s is %s, so more instances would not help.",
                    sample.name(),
                    sample.paused() ? "paused" : "failing");
            return new Demand(latest, capacity, Trial.None.NONE, weights, instances > 0, hold);
        }
        List<Pace> overloaded = overloaded(sample, latest);
        boolean lagging = sample.backlog() > LAG_SECONDS * latest.completing() && sample.backlog() > 0;
        Trial judged = trial.next(
                now,
                new Trial.Progress(
                        sample.partitions().size(),
                        sample.hosts().size(),
                        latest.completing(),
                        capacity.perSecond(),
                        latest.hosts().values().stream()
                                .mapToDouble(Pace::perBusySecond)
                                .max()
                                .orElse(0)),
                lagging);
        // If the limit is elsewhere, each host's share of it says nothing of the host.
        Capacity measured = capacity.next(
                latest.hosts().values(), overloaded, judged.equals(Trial.None.NONE) && trial.equals(Trial.None.NONE));
        if (measured.perSecond() == 0) {
            int busy = (int) Math.ceil(latest.hosts().values().stream()
                            .mapToDouble(Pace::busyShare)
                            .sum()
                    / Needs.UTILISATION);
            return new Demand(
                    latest,
                    measured,
                    judged,
                    weights,
                    hasWork,
                    Decision.of(
                            hasWork ? Math.max(Math.clamp(busy, 1, Math.max(1, instances)), guess(sample, latest)) : 0,
                            Cause.LOAD,
                            "%s has a backlog of %,d, and its capacity is yet to be measured.",
                            sample.name(),
                            sample.backlog()));
        }
        Needs needs = Needs.of(sample, latest, measured, bounds.catchUpTime());
        // Stopping a host that is flat out on a backlog would save nothing, and only make the backlog last.
        int needed = Math.max(Math.max(needs.instances(), Math.min(instances, overloaded.size())), hasWork ? 1 : 0);
        boolean behind = !overloaded.isEmpty() || (lagging && capacity.perSecond() == 0);
        int believed =
                measured.proven() ? needed : Math.min(needed, Math.max(1, behind ? GROWTH * instances : instances));
        int allowed = Math.min(Math.min(believed, bounds.max()), judged.ceiling(now));
        boolean flatOut = !overloaded.isEmpty() && sample.hosts().size() >= instances;
        boolean underTest = flatOut
                || judged instanceof Trial.Running
                || (lagging && !sample.hosts().isEmpty());
        // A host may still be there while the count is 0.
        int from = Math.clamp(instances, 1, Math.max(1, sample.hosts().size()));
        Trial next = allowed > Math.max(1, instances) && underTest
                ? judged.scaledOut(from, allowed, latest.completing(), !flatOut)
                : judged;
        return new Demand(
                latest,
                measured,
                next,
                reweighed(needs, sample, now),
                hasWork,
                explain(sample, latest, measured, next, needed, allowed, bounds.max()));
    }

    /** Waiting for the first instance to be measured would cost a burst a second start-up time. */
    private static int guess(FunctionSample sample, Rates rates) {
        return rates.arriving() == 0
                ? 1
                : (int) Math.min(
                        Math.min(MOST_UNMEASURED, withWork(sample, rates)), sample.backlog() / BACKLOG_PER_UNMEASURED);
    }

    private static long withWork(FunctionSample sample, Rates rates) {
        return IntStream.range(0, sample.partitions().size())
                .filter(i -> sample.partitions().get(i).backlog() > 0
                        || rates.partitions().get(i).perSecond() >= 0.5)
                .count();
    }

    private static List<Pace> overloaded(FunctionSample sample, Rates rates) {
        Map<String, Long> backlogs = new HashMap<>();
        sample.partitions().forEach(partition -> backlogs.merge(partition.owner(), partition.backlog(), Long::sum));
        return rates.hosts().values().stream()
                .filter(pace -> pace.busyShare() > FLAT_OUT
                        && backlogs.getOrDefault(pace.latest().id(), 0L) > Math.max(1, LAG_SECONDS * pace.perSecond()))
                .toList();
    }

    private Weights reweighed(Needs needs, FunctionSample sample, Duration now) {
        boolean due = sample.hosts().size() > 1 && now.minus(weights.since()).compareTo(WEIGHTS_KEPT_FOR) >= 0;
        return due && needs.unfairlyHeld(sample.partitions(), sample.hosts().size())
                ? new Weights(needs.weights(), now)
                : weights;
    }

    private static Decision explain(
            FunctionSample sample, Rates rates, Capacity capacity, Trial trial, int needed, int allowed, int max) {
        if (trial instanceof Trial.Failed failed && allowed < needed) {
            return Decision.of(
                    allowed,
                    Cause.LIMIT_ELSEWHERE,
                    "%s did no more with %d instances than with %d (%,.0f events/s), so its limit is elsewhere. More are tried every 2 minutes.",
                    sample.name(),
                    failed.tried(),
                    failed.ceiling(),
                    failed.throughput());
        }
        boolean atMax = allowed == max && allowed < needed;
        return Decision.of(
                allowed,
                atMax ? Cause.BOUND : Cause.LOAD,
                "%s has %,.0f events/s arriving and a backlog of %,d, in %d of %d partitions. An instance does %s%,.0f events/s, so it needs %d%s.",
                sample.name(),
                rates.arriving(),
                sample.backlog(),
                withWork(sample, rates),
                sample.partitions().size(),
                capacity.proven() ? "" : "at least ",
                capacity.perSecond(),
                needed,
                atMax ? ", and is held at the maximum of " + max : allowed < needed ? "; " + allowed + " for now" : "");
    }
}
