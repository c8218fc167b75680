package io.millrace.processor.internal.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.Failures;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.Live;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.Stored;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.Faults;
import io.millrace.processor.internal.env.Faults.Fault;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Makes a process a member of its app: it heartbeats, lists the others, and removes those that have died. */
public final class Membership {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration HANDOVER_POLL = Duration.ofMillis(200);
    private static final Duration RETRY = Duration.ofSeconds(1);

    public interface Participant {
        /** What to tell the others. */
        Member describe(String id);

        /** Calls may start until the loop's clock reads this. */
        void leasedUntil(long nanoTime);

        /** The others found this member dead, and may have its partitions. It joins again under a new id. */
        void expelled();

        /** Acts on a listing. The next waits for the result. */
        CompletableFuture<?> listed(Fleet fleet);

        /** Whether it is waiting for another member, and so wants listings at short intervals. */
        boolean handoverPending();
    }

    private final Environment env;
    private final AppLedger ledger;
    private final Participant participant;
    private final Fault fault;
    private final Roster roster = new Roster();
    private final Heartbeat heartbeat;
    private final Pacer listings;
    private Live latest = Live.EMPTY;
    private boolean left;

    public Membership(Environment env, Faults faults, AppLedger ledger, String hostName, Participant participant) {
        this.env = env;
        this.ledger = ledger;
        this.participant = participant;
        this.fault = faults.about(ledger.app());
        this.listings = new Pacer(env.loop(), this::list);
        this.heartbeat = new Heartbeat(
                env, ledger, hostName, participant, faults.about(ledger.app()), listings::soon, roster::storeFailed);
    }

    /** Tells the others of a change and looks for their answer, without waiting for the next round. It also starts the rounds. */
    public void announce() {
        heartbeat.soon();
        listings.soon();
    }

    /** Empty while it is not a member. */
    public String id() {
        return heartbeat.id();
    }

    /** Whether no other host can have been allowed to take this one's partitions. */
    public boolean leased() {
        return heartbeat.leased();
    }

    public CompletableFuture<?> leave() {
        left = true;
        listings.stop();
        return heartbeat.leave();
    }

    private CompletableFuture<Duration> list() {
        if (heartbeat.id().isEmpty()) {
            return completedFuture(Heartbeat.INTERVAL);
        }
        long startedAt = env.loop().nanoTime();
        Live earlier = latest;
        return env.listingIo()
                .call(() -> ledger.live(earlier))
                .thenCompose(this::withoutTheDead)
                .thenCompose(this::act)
                .handle((unused, failure) -> {
                    if (failure != null) {
                        fault.raise(Failures.message(failure));
                        roster.storeFailed();
                        return RETRY;
                    }
                    fault.clear();
                    Duration usual = participant.handoverPending()
                            ? HANDOVER_POLL
                            : Heartbeat.INTERVAL.minus(env.loop().since(startedAt));
                    return Collections.min(
                            List.of(usual, roster.untilNextDeath(env.loop().nanoTime())));
                });
    }

    private CompletableFuture<Live> withoutTheDead(Live live) {
        latest = live;
        Map<String, String> versions = new HashMap<>();
        live.members().forEach((id, member) -> versions.put(id, member.version()));
        versions.remove(heartbeat.id());
        Map<String, String> dead = roster.listed(versions, env.loop().nanoTime());
        if (dead.isEmpty()) {
            return completedFuture(live);
        }
        return env.listingIo().call(() -> {
            for (var member : dead.entrySet()) {
                if (ledger.removeMember(member.getKey(), member.getValue())) {
                    LOG.log(
                            Level.WARNING,
                            "%s has been silent for %d s, so its partitions are taken over."
                                    .formatted(member.getKey(), Member.DEAD_AFTER.toSeconds()));
                }
            }
            return ledger.live(live);
        });
    }

    private CompletableFuture<?> act(Live live) {
        Stored<Member> self = live.members().get(heartbeat.id());
        return self == null || left
                ? completedFuture(false)
                : participant.listed(new Fleet(heartbeat.id(), live, self.modified()));
    }
}
