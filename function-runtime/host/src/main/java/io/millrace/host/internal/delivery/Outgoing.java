package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.Engine;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.output.Origin;
import io.millrace.engine.internal.output.Parcel;
import io.millrace.engine.internal.output.Shipment;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.trigger.NumberedSink;
import io.millrace.spi.Sink;
import io.millrace.state.internal.cells.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One partition's outputs, from their calls through a commit to their sinks. Only committed ones are sent, so that a successor
 * would send the same bytes. What adds or cuts is for under the lane's monitor, and the rest for the loop.
 */
final class Outgoing implements Origin {
    private static final long WORTH_A_COMMIT = 4 << 20;
    private static final long MOST_HELD = 16 << 20;

    /** Outputs that are ready to be committed, and what the commit must say of all outputs. */
    record Numbered(Lot lot, Commit.Outputs outputs) {}

    /** {@code origin} is the hub time of what it came of. */
    record Output(Parcel<?> parcel, long origin) {}

    private record Waiter(long lots, CompletableFuture<Boolean> sent) {}

    private final Claim claim;
    private final Engine engine;
    private final Targets targets;
    private final LetterSink letters;
    private final Map<String, Sink.Durable<?>> byId;
    private final AtomicLong held = new AtomicLong();
    private final List<Waiter> waiters = new ArrayList<>();
    /** What each lot that is being sent has been charged. */
    private final NavigableMap<Long, Long> unsent = new TreeMap<>();

    private List<Lot> inherited;
    private List<Output> fresh = new ArrayList<>();
    private final AtomicLong freshBytes = new AtomicLong();
    private Commit.Outputs committed;
    private @Nullable LaneRunner lane;
    private long lastSentAt;
    private volatile boolean closed;

    /** {@code unsent} is what earlier owners have committed. */
    Outgoing(Claim claim, Targets targets, List<Sink.Durable<?>> sinks, Commit.Outputs committed, List<Cell> unsent) {
        this.claim = claim;
        this.engine = claim.function().dispatcher().engine();
        this.targets = targets;
        this.letters = new LetterSink(claim.function(), claim.partition());
        this.committed = committed;
        this.lastSentAt = claim.host().clock().now();
        this.byId = new HashMap<>(Map.of(letters.id(), letters));
        sinks.forEach(sink -> byId.put(sink.id(), sink));
        this.inherited = Lot.fromCells(unsent, byId);
    }

    /** Sends what it has inherited. */
    void start(LaneRunner of) {
        lane = of;
        for (Lot lot : inherited) {
            long cost = lot.parcels().stream().mapToLong(Parcel::cost).sum();
            charge(cost);
            send(lot, cost);
        }
        inherited = List.of();
    }

    void add(List<Parcel<?>> outputs, long origin) {
        long cost = 0;
        for (int i = 0; i < outputs.size(); i++) {
            fresh.add(new Output(outputs.get(i), origin));
            cost += outputs.get(i).cost();
        }
        if (cost > 0) {
            freshBytes.addAndGet(cost);
            charge(cost);
        }
    }

    /** The outputs that an earlier owner's call has committed to its database. */
    List<Parcel<?>> outputsOf(Receipt receipt) {
        return receipt.outputs().stream()
                .flatMap(piece -> Lot.fromPiece(piece, byId).stream())
                .toList();
    }

    void addLetter(LetterSink.Change change) {
        add(List.of(new Parcel<>(letters, change)), 0);
    }

    List<Output> cut() {
        List<Output> taken = fresh;
        fresh = new ArrayList<>();
        freshBytes.set(0);
        return taken;
    }

    boolean awaitsACommit() {
        return freshBytes.get() > 0;
    }

    boolean isWorthACommit() {
        return freshBytes.get() >= WORTH_A_COMMIT
                || (freshBytes.get() > 0 && engine.budget().overdrawn());
    }

    boolean isFull() {
        return held.get() > (engine.budget().overdrawn() ? 0 : MOST_HELD);
    }

    /** Whether any output is still to be committed or sent. */
    boolean isBusy() {
        return held.get() > 0;
    }

    /** By the store's clock. An earlier owner's last output was sent before this one began. */
    long lastSentAt() {
        return lastSentAt;
    }

    /** As a commit without new outputs would have it. */
    Commit.Outputs standing() {
        return new Commit.Outputs(committed.incarnation(), committed.numbers(), committed.lots(), sentLots(), null);
    }

    /** Makes one try, and changes nothing. */
    CompletableFuture<Numbered> number(List<Output> outputs, long through, Commit.Outputs before) {
        if (outputs.isEmpty()) {
            return completedFuture(new Numbered(new Lot(before.lots(), List.of()), before));
        }
        Map<NumberedSink<?>, CompletableFuture<List<String>>> asked = new HashMap<>();
        List<CompletableFuture<?>> answers = new ArrayList<>();
        for (Output output : outputs) {
            if (output.parcel().sink() instanceof NumberedSink<?> sink && !asked.containsKey(sink)) {
                asked.put(sink, targets.of(sink));
                answers.add(asked.get(sink));
            }
        }
        String sender = String.join(
                "/", claim.host().app().app(), claim.function().name(), claim.partition(), before.incarnation());
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .thenCompose(unused -> claim.env().userCode().call(() -> {
                    Map<NumberedSink<?>, List<String>> partitions = new HashMap<>();
                    asked.forEach((sink, answer) -> partitions.put(sink, answer.join()));
                    Numbering numbering =
                            new Numbering(sender, claim.partition().hashCode(), before.numbers(), partitions);
                    Lot lot = new Lot(before.lots(), numbering.number(outputs, through));
                    return new Numbered(
                            lot,
                            new Commit.Outputs(
                                    before.incarnation(),
                                    numbering.numbers(),
                                    before.lots() + 1,
                                    before.sent(),
                                    before.receipts()));
                }));
    }

    /** {@code outputs} are those that were numbered. */
    void committed(Numbered numbered, List<Output> outputs) {
        committed = numbered.outputs();
        if (!outputs.isEmpty()) {
            send(
                    numbered.lot(),
                    outputs.stream().mapToLong(output -> output.parcel().cost()).sum());
        }
    }

    /** Completes once all that is committed now has been sent, or with false if the partition is given up first. */
    CompletableFuture<Boolean> sent() {
        Waiter waiter = new Waiter(committed.lots(), new CompletableFuture<>());
        waiters.add(waiter);
        answerWaiters();
        return waiter.sent();
    }

    Optional<Problem> problem() {
        return engine.outbox().problem(this);
    }

    /** Its lane must be closed. */
    void close() {
        closed = true;
        engine.budget().release(held.getAndSet(0));
        engine.outbox().flushSoon();
        answerWaiters();
    }

    @Override
    public boolean mayWrite() {
        return claim.host().lease().held();
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void settled(List<Shipment> shipments) {
        if (closed) {
            return;
        }
        for (Shipment shipment : shipments) {
            long lot = (Long) shipment.sender();
            // The letters go into the same commit that says that the lot is sent.
            requireNonNull(lane).exclusively(unfinished -> {
                IntStream.range(0, shipment.refused().size())
                        .forEach(i -> addLetter(letterOf(shipment.refused().get(i), lot, i)));
                return true;
            });
            long cost = requireNonNull(unsent.remove(lot));
            lastSentAt = claim.host().clock().now();
            held.addAndGet(-cost);
            engine.budget().release(cost);
        }
        requireNonNull(lane).resume();
        answerWaiters();
    }

    private LetterSink.Change letterOf(Parcel<?> refused, long lot, int index) {
        Throwable cause = Shipment.refusalOf(refused);
        long now = claim.loop().now().toEpochMilli();
        DeadLetter letter = new DeadLetter(
                claim.hub(),
                claim.partition(),
                (lot << 20) + index,
                now,
                now,
                1,
                Failures.describe(cause),
                "",
                null,
                DeadLetter.OUTPUT);
        return new LetterSink.Change(
                letter.id(), letter, new DeadLetter.Content(Lot.bytesOf(refused), Failures.trace(cause)));
    }

    private void send(Lot lot, long cost) {
        unsent.put(lot.number(), cost);
        engine.outbox().send(new Shipment(this, lot.number(), lot.parcels()));
    }

    private long sentLots() {
        return !inherited.isEmpty() ? committed.sent() : unsent.isEmpty() ? committed.lots() : unsent.firstKey();
    }

    private void answerWaiters() {
        List<Waiter> due = waiters.stream()
                .filter(waiter -> closed || waiter.lots() <= sentLots())
                .toList();
        waiters.removeAll(due);
        due.forEach(waiter -> waiter.sent().complete(waiter.lots() <= sentLots()));
    }

    private void charge(long bytes) {
        if (!closed) {
            held.addAndGet(bytes);
            engine.budget().take(bytes);
        }
    }
}
