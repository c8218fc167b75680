package io.millrace.host.internal.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.Blocked;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.lane.LaneCall;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.Records;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes one partition's transactions take effect once, though they commit apart from its head.
 *
 * <p>Each call writes a numbered {@link Receipt} in its transaction, and each commit of the head says which numbers it has taken in. A
 * successor shuts the former owner out of the database, and takes in the rest: their events are finished, and their outputs are sent.
 */
final class Receipts {
    private static final Duration FORGET_INTERVAL = Duration.ofSeconds(5);
    private static final Duration ASKED_AGAIN_AFTER = Duration.ofMillis(500);

    /** What the former owner has committed to the database, but not to the head. */
    final List<Receipt> inherited;

    private final Claim claim;
    private final Database database;
    private final Database.Tenure tenure;
    private final int generation;

    // Our monitor guards these two.
    private final NavigableSet<Long> open = new TreeSet<>();
    private long next;

    private volatile boolean isInHead;
    private volatile boolean closed;
    private Runnable shutOut = () -> {};
    private long forgottenAt;

    private Receipts(Claim claim, Database database, Database.Tenure tenure, int generation, List<Receipt> inherited) {
        this.claim = claim;
        this.database = database;
        this.tenure = tenure;
        this.generation = generation;
        this.inherited = inherited;
        this.forgottenAt = claim.loop().nanoTime() - FORGET_INTERVAL.toNanos();
    }

    /** Makes one try. As in {@link Fence}, the proof comes between the read and the write. */
    static CompletableFuture<Receipts> open(Claim claim, Database database, Commit start) {
        Database.Tenure ours = new Database.Tenure(
                claim.function().log().group().path() + "/" + claim.partition(),
                claim.env().newId());

        return ask(claim, () -> database.ownerOf(ours.partition()))
                .thenCompose(former ->
                        claim.fence().prove().thenCompose(proven -> ask(claim, () -> database.take(ours, former))))
                .thenCompose(taken -> !taken
                        ? open(claim, database, start)
                        : ask(
                                        claim,
                                        () -> notCounted(
                                                database,
                                                ours.partition(),
                                                start.outputs().receipts()))
                                .thenApply(left -> new Receipts(
                                        claim,
                                        database,
                                        ours,
                                        start.progress().prefix().lineage().generation(),
                                        left)));
    }

    /** {@code action} runs on the loop if the database names another owner. */
    void whenShutOut(Runnable action) {
        shutOut = action;
    }

    /** Until the head names this owner, a successor would not look at its receipts. */
    boolean mayBeWritten() {
        return isInHead;
    }

    Handler around(Handler function, Predicate<Incoming> mayHaveLetter) {
        return call -> {
            Transaction transaction = new Transaction((LaneCall) call, mayHaveLetter);
            transaction.call.attach(transaction);
            try {
                function.handle(call).toCompletableFuture().join();
            } catch (Throwable failure) {
                if (!transaction.ended || !wasCommitted(transaction.number)) {
                    settle(transaction.number);
                    return failedFuture(failure);
                }
            }
            if (transaction.ended) {
                transaction.call.tookEffect();
            }
            if (transaction.call.handledEvents().isEmpty()) {
                settle(transaction.number);
            }
            return completedFuture(true);
        };
    }

    /** The ledger has taken the call in. */
    void succeeded(LaneCall call) {
        if (call.attachment() instanceof Transaction transaction) {
            settle(transaction.number);
        }
    }

    synchronized Commit.Counted cut() {
        return new Commit.Counted(tenure.owner(), next, List.copyOf(open));
    }

    /** On the loop. What cannot be removed now goes with a later commit. */
    void committed(Commit.Counted counted) {
        isInHead = true;
        if (claim.loop().hasElapsed(FORGET_INTERVAL, forgottenAt)) {
            forgottenAt = claim.loop().nanoTime();
            Bugs.whenDone(
                    claim.env().userCode().run(() -> database.forget(tenure, counted.allBelow())),
                    done -> {},
                    left -> {});
        }
    }

    void close() {
        closed = true;
    }

    private static <T> CompletableFuture<T> ask(Claim claim, Callable<T> question) {
        return claim.env().userCode().call(() -> {
            try {
                return question.call();
            } catch (SQLException failure) {
                throw failure instanceof Problem.Explained
                        ? failure
                        : new Problem.Refusal("Its database cannot be used.", failure);
            }
        });
    }

    private static List<Receipt> notCounted(Database database, String partition, Commit.@Nullable Counted counted)
            throws SQLException, IOException {
        List<Receipt> left = new ArrayList<>();
        if (counted != null) {
            for (var stored : database.receipts(new Database.Tenure(partition, counted.owner()))
                    .entrySet()) {
                if (!counted.has(stored.getKey())) {
                    left.add(Records.read("of a receipt in the database", stored.getValue(), Receipt.class));
                }
            }
        }
        return left;
    }

    private synchronized long nextNumber() {
        open.add(next);
        return next++;
    }

    private synchronized void settle(long number) {
        open.remove(number);
    }

    /** Neither a retry nor a dead letter is safe before this is known, so it outwaits an outage. Once closed, the successor finds out. */
    private boolean wasCommitted(long number) {
        while (!closed) {
            Thread.interrupted();
            try {
                return database.wasCommitted(tenure, number);
            } catch (SQLException | RuntimeException unreachable) {
                LockSupport.parkNanos(ASKED_AGAIN_AFTER.toNanos());
            }
        }
        return false;
    }

    private final class Transaction implements InTransaction {
        final LaneCall call;
        long number = -1;
        boolean ended;

        private final Predicate<Incoming> mayHaveLetter;
        private int handledAtFirst;

        Transaction(LaneCall call, Predicate<Incoming> mayHaveLetter) {
            this.call = call;
            this.mayHaveLetter = mayHaveLetter;
        }

        @Override
        public void begin() {
            if (number >= 0) {
                throw new Blocked(
                        "One event has several transactions, which cannot take effect once. Take its values as a List.",
                        null);
            }
            number = nextNumber();
            handledAtFirst = call.handledEvents().size();
            try {
                if (!database.write(tenure, number, receipt())) {
                    claim.loop().execute(closed ? () -> {} : shutOut);
                    throw new Blocked("The database has another owner for this partition.", null);
                }
            } catch (SQLException failure) {
                throw new Blocked("The database cannot be reached, or refuses Millrace's receipts.", failure);
            }
        }

        @Override
        public void end() {
            if (!call.outputs().isEmpty() || call.handledEvents().size() != handledAtFirst) {
                try {
                    database.rewrite(tenure, number, receipt());
                } catch (SQLException failure) {
                    throw new IllegalStateException("The call's transaction cannot go on.", failure);
                }
            }
            ended = true;
        }

        private byte[] receipt() {
            return Records.toBytes(Receipt.of(call, generation, mayHaveLetter));
        }
    }
}
