package io.millrace.host.internal.fleet;

import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Member.Role;
import io.millrace.host.internal.records.Ownership;
import io.millrace.host.internal.records.Stored;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What one listing of members and one of ownership say about a consumer group, and what follows from them. */
public final class GroupView {
    private final Fleet fleet;
    private final Map<String, Stored<Ownership>> ownerships;
    private final Map<String, String> holders = new HashMap<>();
    private final Set<String> sdkHosts = new TreeSet<>();
    private final Set<String> workers = new HashSet<>();
    private final Map<String, Set<String>> asked = new HashMap<>();
    private final Map<String, String> rightful;
    private final boolean hasFitPeer;

    /**
     * What this member's own record may not tell yet.
     *
     * @param working whether it takes partitions
     * @param fit whether it is able to
     * @param copies the partitions whose state it has a copy of
     */
    public record Self(boolean working, boolean fit, List<String> copies) {}

    public GroupView(
            Fleet fleet,
            Group group,
            List<String> partitions,
            List<Integer> weights,
            Map<String, Stored<Ownership>> ownerships,
            Self self) {
        this.fleet = fleet;
        this.ownerships = ownerships;
        ownerships.forEach(this::noteHolder);
        Set<String> unfit = new HashSet<>();
        Map<String, List<String>> copies = new HashMap<>(Map.of(fleet.self(), self.copies()));
        if (self.working()) {
            (self.fit() ? workers : unfit).add(fleet.self());
        }
        Map<String, String> borrowed = new HashMap<>();
        String path = group.path();
        for (Member member : fleet.others()) {
            member.duty(path).ifPresent(duty -> {
                copies.put(member.id(), duty.copied());
                asked.put(member.id(), Set.copyOf(duty.asked()));
                if (member.role() == Role.WORKING) {
                    (duty.unfit() ? unfit : workers).add(member.id());
                } else if (member.role() == Role.OPERATOR) {
                    duty.asked().forEach(partition -> borrowed.putIfAbsent(partition, member.id()));
                }
            });
        }
        // A host of the first release cannot tell whether it is fit, and would not take the partitions of one that is
        // not.
        hasFitPeer =
                fleet.others().stream().anyMatch(member -> workers.contains(member.id()) && member.build() != null);
        if (!hasFitPeer && !workers.contains(fleet.self())) {
            workers.addAll(unfit);
        }
        rightful = Balancer.assign(partitions, weights, holders, copies, workers, sdkHosts);
        rightful.putAll(borrowed);
    }

    public String self() {
        return fleet.self();
    }

    public Optional<Stored<Ownership>> ownership(String partition) {
        return Optional.ofNullable(ownerships.get(partition));
    }

    public boolean namesUs(String partition) {
        return self().equals(holders.get(partition));
    }

    public boolean fallsToUs(String partition) {
        return self().equals(rightful.get(partition));
    }

    /** Whether another member holds it, who must be asked for it. From anyone else it is simply taken. */
    public boolean heldByPeer(String partition) {
        return !namesUs(partition) && fleet.has(holders.getOrDefault(partition, ""));
    }

    /** The member that should have this partition, once it has asked for it. */
    public Optional<String> successor(String partition) {
        return Optional.ofNullable(rightful.get(partition)).filter(member -> stillAsks(member, partition));
    }

    public boolean stillAsks(String member, String partition) {
        return asked.getOrDefault(member, Set.of()).contains(partition);
    }

    /** Whether any member of ours would take partitions. */
    public boolean hasWorkers() {
        return !workers.isEmpty();
    }

    public boolean hasFitPeer() {
        return hasFitPeer;
    }

    public Set<String> sdkHosts() {
        return sdkHosts;
    }

    private void noteHolder(String partition, Stored<Ownership> ownership) {
        String owner = ownership.value().owner();
        if (fleet.has(owner)) {
            holders.put(partition, owner);
        } else if (Ownership.heldBySdk(ownership, fleet.storeTime())) {
            holders.put(partition, owner);
            sdkHosts.add(owner);
        }
    }
}
