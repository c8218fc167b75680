package io.millrace.host.internal.fleet;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Loop;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Offload;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Ownership;
import io.millrace.store.Entry;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this host's member record fresh, and with it the lease under which calls may start.
 *
 * <p>It has a loop of its own, so that nothing that events can slow holds it up. Any thread may call its methods.
 */
public final class Lease {
    private static final Duration RETRY = Duration.ofSeconds(1);

    /** How long a heartbeat waits for news from the host's loop, before it goes with the last. */
    private static final Duration NEWS_PATIENCE = Duration.ofMillis(300);

    /** A host whose loop has given no news for so many heartbeats does no work, and must make way for another. */
    private static final int BEATS_WITHOUT_NEWS = 15;

    /** It is told on the host's loop. */
    interface Holder {
        /** The id is filled in here. */
        Member describe();

        void renewed(Member written, boolean joined);

        void failed(Throwable failure);

        /** The others found this member dead, and may have its partitions. It joins again under a new id. */
        void expelled();
    }

    private final Loop hostLoop;
    private final Loop loop;
    private final Offload io;
    private final Timings timings;
    private final RandomGenerator random;
    private final AppRecords records;
    private final String hostName;
    private final Holder holder;
    private final Pacer pacer;

    private volatile String id = "";
    private volatile long until;
    private volatile long slowAt;
    private @Nullable Member news;
    private int beatsWithoutNews;
    private CompletableFuture<?> inFlight = completedFuture(true);

    Lease(Environment env, AppRecords records, String hostName, Holder holder) {
        this.hostLoop = env.loop();
        this.loop = env.threads().lease();
        this.io = env.threads().leaseIo();
        this.timings = env.timings();
        this.random = env.random().split();
        this.records = records;
        this.hostName = hostName.replaceAll("[^A-Za-z0-9-]", "-").substring(Math.max(0, hostName.length() - 63));
        this.holder = holder;
        this.pacer = new Pacer(loop, this::beat);
        this.until = loop.nanoTime();
        this.slowAt = until - Duration.ofDays(1).toNanos();
    }

    /** Empty while the host is not a member. */
    public String id() {
        return id;
    }

    /** Calls may start until the loop's clock reads this. */
    public long until() {
        return until;
    }

    /** Whether no other host can have been allowed to take this one's partitions. */
    public boolean held() {
        return hostLoop.nanoTime() - until < 0;
    }

    /** Whether a heartbeat has lately taken so long that the lease cannot have lasted until the next. */
    public boolean isSlow() {
        return !hostLoop.hasElapsed(timings.deadAfter().multipliedBy(3), slowAt);
    }

    void renewSoon() {
        loop.execute(pacer::soon);
    }

    /** Removes the member's record, so that nobody has to wait for it to fall silent. Completes on the host's loop. */
    CompletableFuture<?> giveUp() {
        return loop.submit(() -> {
                    pacer.stop();
                    return inFlight.thenCompose(unused -> {
                        String leaving = id;
                        return leaving.isEmpty()
                                ? completedFuture(false)
                                : io.call(() -> records.removeMember(leaving, Entry.ANY_VERSION));
                    });
                })
                .handleAsync((removed, failure) -> true, hostLoop);
    }

    private CompletableFuture<Duration> beat() {
        CompletableFuture<Duration> untilNext =
                awaitNews().thenCompose(unused -> news == null || loopIsLost() ? completedFuture(RETRY) : write(news));
        inFlight = untilNext;
        return untilNext;
    }

    /** Joining waits as long as it takes, so that a host that was expelled has dropped its partitions before it has a lease again. */
    private CompletableFuture<?> awaitNews() {
        CompletableFuture<Void> told = CompletableFuture.supplyAsync(holder::describe, hostLoop)
                .thenAcceptAsync(
                        member -> {
                            news = member;
                            beatsWithoutNews = 0;
                        },
                        loop);
        return id.isEmpty() ? told : CompletableFuture.anyOf(told, loop.after(NEWS_PATIENCE));
    }

    private boolean loopIsLost() {
        if (++beatsWithoutNews == BEATS_WITHOUT_NEWS) {
            Bugs.fatal(new IllegalStateException("The host's loop has stopped."));
        }
        return beatsWithoutNews >= BEATS_WITHOUT_NEWS;
    }

    private CompletableFuture<Duration> write(Member described) {
        long sentAt = loop.nanoTime();
        boolean joining = id.isEmpty();
        // Each try to join has its own id, or a late write could bring back a record that was removed.
        Member member = described.withId(
                joining ? Ownership.OUR_PREFIX + hostName + "-" + HexFormat.of().toHexDigits(random.nextLong()) : id);
        return io.call(() -> joining ? records.join(member) : records.heartbeat(member))
                .handle((stillMember, failure) -> {
                    if (failure != null) {
                        hostLoop.execute(() -> holder.failed(failure));
                        return RETRY;
                    }
                    if (!stillMember) {
                        id = "";
                        until = sentAt;
                        hostLoop.execute(holder::expelled);
                        return Duration.ZERO;
                    }
                    id = member.id();
                    until = sentAt + timings.lease().toNanos();
                    // The first request also loads the client.
                    if (!joining && loop.hasElapsed(timings.lease().dividedBy(2), sentAt)) {
                        slowAt = loop.nanoTime();
                    }
                    hostLoop.execute(() -> holder.renewed(member, joining));
                    return timings.heartbeat().minus(loop.since(sentAt));
                });
    }
}
