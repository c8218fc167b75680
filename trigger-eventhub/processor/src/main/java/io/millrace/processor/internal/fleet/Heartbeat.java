package io.millrace.processor.internal.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.Failures;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.Ownership;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.Faults.Fault;
import io.millrace.store.Entry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Keeps this host's member record fresh, and with it the lease under which calls may start. */
final class Heartbeat {
    static final Duration INTERVAL = Duration.ofSeconds(3);

    private static final Duration LEASE = Duration.ofSeconds(7);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Environment env;
    private final AppLedger ledger;
    private final String hostName;
    private final Membership.Participant participant;
    private final Fault fault;
    private final Runnable joined;
    private final Runnable storeFailed;
    private final Pacer pacer;
    private String id = "";
    private long leaseEnd;
    private CompletableFuture<?> inFlight = completedFuture(true);

    Heartbeat(
            Environment env,
            AppLedger ledger,
            String hostName,
            Membership.Participant participant,
            Fault fault,
            Runnable joined,
            Runnable storeFailed) {
        this.joined = joined;
        this.env = env;
        this.ledger = ledger;
        this.hostName = hostName.replaceAll("[^A-Za-z0-9-]", "-").substring(0, Math.min(hostName.length(), 40));
        this.participant = participant;
        this.fault = fault;
        this.storeFailed = storeFailed;
        this.pacer = new Pacer(env.loop(), this::beat);
        this.leaseEnd = env.loop().nanoTime();
    }

    /** Empty until the host has joined. */
    String id() {
        return id;
    }

    boolean leased() {
        return env.loop().nanoTime() - leaseEnd < 0;
    }

    void soon() {
        pacer.soon();
    }

    /** Removes the member's record, so that nobody has to wait for it to fall silent. */
    CompletableFuture<?> leave() {
        pacer.stop();
        return inFlight.thenCompose(unused -> {
            String leaving = id;
            return leaving.isEmpty()
                    ? completedFuture(false)
                    : env.heartbeatIo().call(() -> ledger.removeMember(leaving, Entry.ANY_VERSION));
        });
    }

    private CompletableFuture<Duration> beat() {
        long sentAt = env.loop().nanoTime();
        boolean joining = id.isEmpty();
        // Each try to join has its own id, or a late write could bring back a record that was removed.
        Member member = participant.describe(joining ? Ownership.OUR_PREFIX + hostName + "-" + env.newId() : id);
        CompletableFuture<Duration> untilNext = env.heartbeatIo()
                .call(() -> joining ? ledger.join(member) : ledger.heartbeat(member))
                .handle((stillMember, failure) -> {
                    if (failure != null) {
                        fault.raise(Failures.message(failure) + " Work pauses until the store answers.");
                        storeFailed.run();
                        return RETRY;
                    }
                    fault.clear();
                    return stillMember ? confirmed(member.id(), sentAt) : expelled();
                });
        inFlight = untilNext;
        return untilNext;
    }

    private Duration confirmed(String memberId, long sentAt) {
        if (id.isEmpty()) {
            joined.run();
        }
        id = memberId;
        leaseEnd = sentAt + LEASE.toNanos();
        participant.leasedUntil(leaseEnd);
        return INTERVAL.minus(env.loop().since(sentAt));
    }

    private Duration expelled() {
        id = "";
        participant.expelled();
        return Duration.ZERO;
    }
}
