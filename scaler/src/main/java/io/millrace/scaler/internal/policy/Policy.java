package io.millrace.scaler.internal.policy;

import io.millrace.scaler.internal.policy.Decision.Cause;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The scaler's state of mind after a sample. An app gets what its neediest function wants: more at once, fewer only in time. */
public final class Policy {
    /** How long fewer instances must have sufficed before any is stopped. */
    private static final Duration SCALE_IN_DELAY = Duration.ofSeconds(10);

    /** The same where each move means loading state, and for a count that this scaler has only found. */
    private static final Duration CAUTIOUS_DELAY = Duration.ofSeconds(60);

    /** A count that is kept until a time. */
    private record Wish(Duration until, int instances) {}

    private final Bounds bounds;
    private final Map<String, Demand> demands;
    private final List<Wish> recentWishes;
    private final Duration lastActive;
    private final Decision decision;

    private Policy(
            Bounds bounds,
            Map<String, Demand> demands,
            List<Wish> recentWishes,
            Duration lastActive,
            Decision decision) {
        this.bounds = bounds;
        this.demands = demands;
        this.recentWishes = recentWishes;
        this.lastActive = lastActive;
        this.decision = decision;
    }

    /** Takes the instances that it finds for needed, until it has watched them for itself. */
    public static Policy startingAt(Duration now, int instances, Bounds bounds) {
        return new Policy(
                bounds,
                Map.of(),
                List.of(new Wish(now.plus(CAUTIOUS_DELAY), instances)),
                now,
                new Decision(instances, Cause.HOLD, "The scaler has just started."));
    }

    public Decision decision() {
        return decision;
    }

    /** By function. */
    public Map<String, Demand> demands() {
        return demands;
    }

    /** Takes what an earlier scaler measured, by function, wherever this one has measured nothing. */
    public Policy remembering(Map<String, Double> capacities) {
        Map<String, Demand> all = new TreeMap<>(demands);
        capacities.forEach((function, perSecond) ->
                all.put(function, all.getOrDefault(function, Demand.UNKNOWN).remembering(perSecond)));
        return new Policy(bounds, all, recentWishes, lastActive, decision);
    }

    public Policy next(Sample sample) {
        Duration now = sample.at();
        if (sample.fault().isPresent()) {
            // A silent probe does not mean an empty hub, and the time without data counts toward no scale-in.
            return new Policy(
                    bounds,
                    demands,
                    List.of(new Wish(now.plus(CAUTIOUS_DELAY), sample.instances())),
                    now,
                    bounded(Decision.of(
                            sample.instances(),
                            Cause.HOLD,
                            "The count stays as it is. %s",
                            sample.fault().get())));
        }
        Map<String, Demand> latest = new TreeMap<>();
        sample.functions()
                .forEach(function -> latest.put(
                        function.name(),
                        demands.getOrDefault(function.name(), Demand.UNKNOWN)
                                .next(function, now, sample.instances(), bounds)));
        Optional<String> wake = sample.wake()
                .or(() -> sample.keepsRunning()
                        .filter(unused -> bounds.min().isEmpty())
                        .map(why -> "One instance stays, since " + why
                                + ". Set millrace.scale.min to 0 to stop it all the same."));
        Decision wish = Stream.concat(
                        latest.values().stream().map(Demand::wish),
                        wake.map(why -> new Decision(1, Cause.WAKE, why)).stream())
                .max(Comparator.comparingInt(Decision::instances))
                .orElse(new Decision(0, Cause.IDLE, ""));
        Duration active = wake.isPresent() || latest.values().stream().anyMatch(Demand::active) ? now : lastActive;

        // Instances that were shown not to help go at once.
        Stream<Wish> earlier = wish.cause() == Cause.LIMIT_ELSEWHERE ? Stream.empty() : recentWishes.stream();
        Duration delay = sample.neededForState() > 0 ? CAUTIOUS_DELAY : SCALE_IN_DELAY;
        List<Wish> wishes = Stream.concat(
                        earlier.filter(old -> old.instances() > wish.instances() && now.compareTo(old.until()) < 0),
                        Stream.of(new Wish(now.plus(delay), wish.instances())))
                .toList();
        return new Policy(
                bounds,
                latest,
                wishes,
                active,
                bounded(holdingState(
                        settle(wish, wishes.getFirst().instances(), now.minus(active), sample.instances()),
                        sample.neededForState())));
    }

    /** State needs no instance while it lies in the store, but any that run must hold it all. */
    private static Decision holdingState(Decision decision, int needed) {
        return decision.instances() == 0 || decision.instances() >= needed
                ? decision
                : Decision.of(needed, Cause.STATE, "It takes %d instances to hold the app's state.", needed);
    }

    private Decision settle(Decision wish, int mostWishedLately, Duration idleFor, int instances) {
        if (idleFor.compareTo(bounds.idleTime()) >= 0 || (instances == 0 && wish.instances() == 0)) {
            return wish.cause() == Cause.HOLD
                    ? wish
                    : new Decision(0, Cause.IDLE, "There is nothing to do. The next event starts an instance.");
        }
        int kept = Math.max(1, Math.min(instances, mostWishedLately));
        if (wish.instances() >= kept) {
            return wish;
        }
        return idleFor.isZero()
                ? Decision.of(
                        kept,
                        Cause.COOLING_DOWN,
                        "%s Instances are stopped once fewer have sufficed for a little longer.",
                        wish.reason())
                : Decision.of(
                        kept,
                        Cause.COOLING_DOWN,
                        "There is nothing to do. All instances are stopped after %d s without an event.",
                        bounds.idleTime().toSeconds());
    }

    private Decision bounded(Decision unbounded) {
        int instances = Math.clamp(unbounded.instances(), bounds.min().orElse(0), bounds.max());
        return instances == unbounded.instances()
                ? unbounded
                : Decision.of(
                        instances,
                        Cause.BOUND,
                        "%s millrace.scale.%s is %d.",
                        unbounded.reason(),
                        instances > unbounded.instances() ? "min" : "max",
                        instances);
    }
}
