package io.millrace.scaler.internal;

import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Scaling;
import io.millrace.host.internal.view.AppView;
import io.millrace.scaler.internal.policy.Policy;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the scaler's record in the store, from which hosts learn their weights, and status and other scalers the count. */
final class Publication {
    /** Often enough for a reader to tell a leader that is there from one that is gone. */
    static final Duration INTERVAL = Duration.ofSeconds(10);

    /** After this, an instance that was there before a version was seen counts as running it. */
    private static final Duration LONGEST_ROLLOUT = Duration.ofMinutes(10);

    /** More would not fit in the record. */
    private static final int MOST_CAPACITIES = 40;

    private Duration pendingSince = Duration.ZERO;
    private Duration writtenAt = INTERVAL.negated();
    private @Nullable String pendingVersion;
    private Set<String> membersBeforeIt = Set.of();

    void update(
            Optional<AppRecords> app,
            AppView view,
            Policy policy,
            Target.State deployed,
            boolean decisionIsNew,
            Duration now)
            throws IOException {
        String stored = view.live()
                .scaling()
                .map(record -> record.value().describedVersion())
                .orElse("");
        String described = deployed.version()
                .filter(version -> hasRun(version, deployed.rolledOut(), view, now))
                .orElse(stored);
        if (app.isEmpty()) {
            return;
        }
        if (decisionIsNew || !described.equals(stored) || now.minus(writtenAt).compareTo(INTERVAL) >= 0) {
            app.get()
                    .putScaling(new Scaling(
                            policy.decision().instances(), policy.decision().reason(), described, capacities(policy)));
            writtenAt = now;
        }
        for (var demand : policy.demands().entrySet()) {
            if (!demand.getValue().weights().equals(view.live().weights().getOrDefault(demand.getKey(), List.of()))) {
                app.get().putWeights(demand.getKey(), demand.getValue().weights());
            }
        }
    }

    private static Map<String, Double> capacities(Policy policy) {
        return policy.demands().entrySet().stream()
                .filter(demand -> demand.getValue().capacity().proven())
                .limit(MOST_CAPACITIES)
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        demand -> demand.getValue().capacity().perSecond()));
    }

    /** Whether a host of this version has started its functions. One that was there first may be of it too, as when app and scaler are deployed together. */
    private boolean hasRun(String version, boolean rolledOut, AppView view, Duration now) {
        if (!version.equals(pendingVersion)) {
            pendingVersion = version;
            pendingSince = now;
            membersBeforeIt = Set.copyOf(view.live().members().keySet());
        }
        boolean onlyThisVersion = rolledOut || now.minus(pendingSince).compareTo(LONGEST_ROLLOUT) > 0;
        return view.hosts().stream()
                .filter(member -> !member.duties().isEmpty())
                .anyMatch(member -> !membersBeforeIt.contains(member.id())
                        || (onlyThisVersion && member.role() == Member.Role.WORKING));
    }
}
