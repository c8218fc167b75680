package io.millrace.processor.internal.fleet;

import io.millrace.engine.internal.Dispatcher;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.Group;
import io.millrace.processor.internal.env.Offload;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Makes a function's hosts judge an outage as one. A success on any host is evidence on all, and they share one allowance
 * for giving up on an event without evidence, which is a record that the spender rewrites.
 */
public final class OutageEvidence {
    private final Offload io;
    private final AppLedger app;
    private final String function;
    private final String group;
    private final Dispatcher dispatcher;
    private Map<String, Long> peerSuccesses = Map.of();
    private long ownSuccesses = -1;
    private @Nullable String allowanceVersion;

    public OutageEvidence(Offload io, AppLedger app, String function, Group group, Dispatcher dispatcher) {
        this.io = io;
        this.app = app;
        this.function = function;
        this.group = group.path();
        this.dispatcher = dispatcher;
    }

    public void review(Fleet fleet) {
        Map<String, Long> latest = new HashMap<>();
        fleet.others()
                .forEach(member -> member.duty(group)
                        .ifPresent(duty -> latest.put(member.id(), duty.work().successes())));
        String version = fleet.live().allowances().get(function);
        long own = dispatcher.totals().successes();
        if (latest.entrySet().stream()
                .anyMatch(peer -> peer.getValue() > peerSuccesses.getOrDefault(peer.getKey(), Long.MAX_VALUE))) {
            dispatcher.succeededElsewhere();
        } else if (own == ownSuccesses && !Objects.equals(version, allowanceVersion)) {
            dispatcher.allowanceSpentElsewhere();
        }
        peerSuccesses = latest;
        ownSuccesses = own;
        allowanceVersion = version;
    }

    /** False if another host was first, and also if the store cannot say: keeping the event is the safe side. */
    public CompletableFuture<Boolean> claimAllowance() {
        String known = allowanceVersion;
        return io.call(() -> app.spendAllowance(function, known))
                .exceptionally(doubt -> Optional.empty())
                .thenApply(written -> {
                    written.ifPresent(version -> allowanceVersion = version);
                    return written.isPresent();
                });
    }
}
