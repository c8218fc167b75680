package io.millrace.scaler.internal;

import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.Scaling;
import io.millrace.scaler.internal.policy.Policy;
import io.millrace.scaler.internal.probe.Probe;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the scaler's record in the store, from which hosts learn their weights, and status and other scalers the count. */
final class Publication {
    /** Often enough for a reader to tell a leader that is there from one that is gone. */
    static final Duration INTERVAL = Duration.ofSeconds(10);

    private Duration writtenAt = INTERVAL.negated();
    private @Nullable String pendingVersion;
    private Set<String> membersBeforeIt = Set.of();

    void update(Probe probe, Policy policy, Optional<String> deployedVersion, boolean decisionIsNew, Duration now)
            throws IOException {
        Optional<AppLedger> app = probe.app();
        String stored = probe.live()
                .scaling()
                .map(record -> record.value().describedVersion())
                .orElse("");
        String described = deployedVersion
                .filter(version -> hasRun(version, probe, app.isEmpty()))
                .orElse(stored);
        if (app.isEmpty()) {
            return;
        }
        if (decisionIsNew || !described.equals(stored) || now.minus(writtenAt).compareTo(INTERVAL) >= 0) {
            app.get()
                    .putScaling(new Scaling(
                            policy.decision().instances(), policy.decision().reason(), described));
            writtenAt = now;
        }
        for (var demand : policy.demands().entrySet()) {
            if (!demand.getValue().weights().equals(probe.live().weights().getOrDefault(demand.getKey(), List.of()))) {
                app.get().putWeights(demand.getKey(), demand.getValue().weights());
            }
        }
    }

    /** Whether a host that joined after this version was first seen has started its functions. */
    private boolean hasRun(String version, Probe probe, boolean undescribed) {
        if (!version.equals(pendingVersion)) {
            pendingVersion = version;
            membersBeforeIt =
                    undescribed ? Set.of() : Set.copyOf(probe.live().members().keySet());
        }
        return probe.members().stream()
                .anyMatch(member -> !membersBeforeIt.contains(member.id())
                        && !member.duties().isEmpty());
    }
}
