package io.millrace.host.internal.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Faults.Fault;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Live;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Stored;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Makes a process a member of its app: it holds a lease, lists the others, and removes those that have died. */
public final class Membership {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration HANDOVER_POLL = Duration.ofMillis(200);
    private static final Duration RETRY = Duration.ofSeconds(1);

    /** It is called on the loop. */
    public interface Participant {
        /** What to tell the others. The id is filled in afterwards. */
        Member describe();

        default void leaseRenewed() {}

        /** The others found this member dead, and may have its partitions. It joins again under a new id. */
        void expelled();

        /** Acts on a listing. The next waits for the result. */
        CompletableFuture<?> listed(Fleet fleet);

        /** Whether it is waiting for another member, and so wants listings at short intervals. */
        boolean handoverPending();
    }

    private final Environment env;
    private final AppRecords records;
    private final Participant participant;
    private final Fault listingFault;
    private final Fault leaseFault;
    private final Roster roster;
    private final Lease lease;
    private final Pacer listings;
    private Live latest = Live.EMPTY;
    private CompletableFuture<?> furtherPages = completedFuture(true);
    private boolean left;

    public Membership(Environment env, AppRecords records, String hostName, Participant participant) {
        this.env = env;
        this.records = records;
        this.participant = participant;
        this.listingFault = env.faults().about(records.app());
        this.leaseFault = env.faults().about(records.app());
        this.roster = new Roster(env.timings().deadAfter());
        this.listings = new Pacer(env.loop(), this::list);
        this.lease = new Lease(env, records, hostName, new AsHolder());
    }

    /** Tells the others of a change and looks for their answer, without waiting for the next round. It also starts the rounds. */
    public void announce() {
        lease.renewSoon();
        listings.soon();
    }

    public Lease lease() {
        return lease;
    }

    public CompletableFuture<?> leave() {
        left = true;
        listings.stop();
        return furtherPages.thenCompose(unused -> lease.giveUp());
    }

    private CompletableFuture<Duration> list() {
        Duration interval = env.timings().heartbeat();
        if (lease.id().isEmpty()) {
            return completedFuture(interval);
        }
        long startedAt = env.loop().nanoTime();
        Live earlier = latest;
        return env.threads()
                .listing()
                .call(() -> records.live(earlier))
                .thenCompose(this::withoutTheDead)
                .thenCompose(this::act)
                .handle((unused, failure) -> {
                    if (failure != null) {
                        listingFault.raise(failure);
                        roster.storeFailed();
                        return RETRY;
                    }
                    listingFault.clear();
                    Duration usual = participant.handoverPending()
                            ? HANDOVER_POLL
                            : interval.minus(env.loop().since(startedAt));
                    return Collections.min(
                            List.of(usual, roster.untilNextDeath(env.loop().nanoTime())));
                });
    }

    private CompletableFuture<Live> withoutTheDead(Live live) {
        latest = live;
        Map<String, String> versions = new HashMap<>();
        live.members().forEach((id, member) -> versions.put(id, member.version()));
        versions.remove(lease.id());
        Map<String, String> dead = roster.listed(versions, env.loop().nanoTime());
        if (dead.isEmpty()) {
            return completedFuture(live);
        }
        return env.threads().listing().call(() -> {
            for (var member : dead.entrySet()) {
                if (records.removeMember(member.getKey(), member.getValue())) {
                    LOG.log(
                            Level.WARNING,
                            "%s has been silent for %d s, so its partitions are taken over."
                                    .formatted(
                                            member.getKey(),
                                            env.timings().deadAfter().toSeconds()));
                }
            }
            return records.live(live);
        });
    }

    private CompletableFuture<?> act(Live live) {
        String id = lease.id();
        Stored<Member> self = live.members().get(id);
        return self == null || left ? completedFuture(false) : participant.listed(new Fleet(id, live, self.modified()));
    }

    private final class AsHolder implements Lease.Holder {
        @Override
        public Member describe() {
            return participant.describe();
        }

        /** The further pages only inform, so the lease does not wait for them, and one that fails is left to the next round. */
        @Override
        public void renewed(Member written, boolean joined) {
            if (lease.isSlow()) {
                leaseFault.raise(
                        Problem.of(
                                "The store is so slow to answer that work keeps pausing. A peer that does better gets the partitions."));
            } else {
                leaseFault.clear();
            }
            if (joined) {
                listings.soon();
            }
            if (!left && furtherPages.isDone() && AppRecords.hasFurtherPages(written)) {
                furtherPages = env.threads()
                        .letters()
                        .run(() -> records.writeFurtherPages(written))
                        .handle((unused, failure) -> true);
            }
            participant.leaseRenewed();
        }

        @Override
        public void failed(Throwable failure) {
            leaseFault.raise(Problem.of(failure).after("Work pauses until the store answers."));
            roster.storeFailed();
        }

        @Override
        public void expelled() {
            participant.expelled();
        }
    }
}
