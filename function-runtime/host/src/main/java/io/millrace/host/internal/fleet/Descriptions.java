package io.millrace.host.internal.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Live;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.Stored;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Removes the descriptions of functions that no instance runs any more. */
public final class Descriptions {
    private final Environment env;
    private final AppRecords records;
    private final Fault fault;
    private Set<String> lastSeen = Set.of();

    public Descriptions(Environment env, AppRecords records) {
        this.env = env;
        this.records = records;
        this.fault = env.faults().about(records.app());
    }

    public void review(Fleet fleet) {
        Optional<Set<String>> current = functionsOf(fleet.live());
        if (current.isPresent() && !current.get().equals(lastSeen)) {
            lastSeen = current.get();
            fault.cancel();
            fault.retry(this::retireOthers, done -> {});
        }
    }

    /** A host joins before it describes a function, so members that are listed after the descriptions include every author. */
    private CompletableFuture<Boolean> retireOthers() {
        return env.io()
                .call(records::storedFunctions)
                .thenCompose(described -> described.stream()
                                .allMatch(function ->
                                        lastSeen.contains(function.value().name()))
                        ? completedFuture(true)
                        : env.io().call(() -> records.live(Live.EMPTY)).thenCompose(live -> retire(described, live)));
    }

    private CompletableFuture<Boolean> retire(List<Stored<PublishedFunction>> described, Live live) {
        Optional<Set<String>> current = functionsOf(live);
        lastSeen = current.orElse(Set.of());
        return env.io().call(() -> {
            for (Stored<PublishedFunction> function : described) {
                if (current.isPresent()
                        && !current.get().contains(function.value().name())) {
                    records.retire(function);
                }
            }
            return true;
        });
    }

    /** Empty while that cannot be told: a host of the first release names a function only once it has started. */
    private static Optional<Set<String>> functionsOf(Live live) {
        Set<String> functions = new HashSet<>();
        for (Stored<Member> stored : live.members().values()) {
            Member member = stored.value();
            if (member.build() != null) {
                functions.addAll(member.build().functions());
            } else if (member.duties().isEmpty()) {
                return Optional.empty();
            }
            member.duties().forEach(duty -> functions.add(duty.function()));
        }
        return Optional.of(functions);
    }
}
