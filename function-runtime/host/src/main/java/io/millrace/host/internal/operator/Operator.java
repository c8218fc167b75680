package io.millrace.host.internal.operator;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Backoff;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.commit.Resume;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Offload;
import io.millrace.host.internal.partition.Fence;
import io.millrace.host.internal.partition.FirstCheckpoint;
import io.millrace.host.internal.partition.LetterWriter;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.Crashes;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.StateName;
import io.millrace.host.internal.records.StateRecords;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Place;
import io.millrace.state.internal.model.Definition;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Moves a function's checkpoints on an operator's word. Call it on the loop. */
public final class Operator {
    private static final int TRIES = 5;

    /**
     * A checkpoint before and after.
     *
     * @param expired how many events had expired unread, or lie between the place that was asked for and the oldest that is kept
     */
    public record Move(String partition, Checkpoint from, Checkpoint to, long expired) {}

    /** What a skipped event's dead letter gives as its error. */
    static final class Skipped extends RuntimeException {
        Skipped(String why) {
            super("Skipped by an operator. " + why, null, false, false);
        }
    }

    private final Environment env;
    private final PublishedFunction function;
    private final GroupRecords records;
    private final Function<PublishedFunction, PartitionedLog> logs;
    private final PartitionedLog log;

    /** {@code logs} makes the log of a function, or of one of its {@link PublishedFunction#joinedInputs}. It must read as an owner does. */
    public Operator(Environment env, PublishedFunction function, Function<PublishedFunction, PartitionedLog> logs) {
        this.logs = logs;
        this.env = env;
        this.function = function;
        this.records = new GroupRecords(env.store(), function.group());
        this.log = logs.apply(function);
    }

    /**
     * Says what a rewind would do. Finding a time takes a link, which nobody gets beside an owner, so such partitions are
     * borrowed for a moment. That repeats nothing, and changes no checkpoint.
     *
     * @param onlooker the same log, read so that no owner is disturbed
     */
    public CompletableFuture<List<Move>> preview(
            Map<String, Place> places, StateChoice state, PartitionedLog onlooker) {
        Map<String, Move> moves = new HashMap<>();
        List<String> taken = new ArrayList<>();
        BiFunction<String, PartitionedLog, CompletableFuture<?>> plan = (partition, source) -> env.io()
                .call(() -> records.checkpoint(partition))
                .thenCompose(stored -> plan(
                        partition,
                        stored.map(Stored::value).orElse(Checkpoint.after(Checkpoint.UNKNOWN, Checkpoint.NO_OFFSET)),
                        requireNonNull(places.get(partition)),
                        source,
                        true))
                .thenCompose(move -> state == StateChoice.RESTORE ? toSnapshot(move) : completedFuture(move))
                .thenAccept(move -> moves.put(partition, move));
        CompletableFuture<?> looked = completedFuture(true);
        for (String partition : places.keySet()) {
            looked =
                    looked.thenCompose(unused -> plan.apply(partition, onlooker).handle((planned, failure) -> {
                        if (failure != null && !onlooker.isTaken(failure)) {
                            throw new CompletionException(failure);
                        }
                        return failure != null && taken.add(partition);
                    }));
        }
        return looked.thenCompose(unused -> taken.isEmpty()
                        ? completedFuture(null)
                        : new Borrower(env, function, taken, (partition, fence) -> plan.apply(partition, log)).run())
                .thenApply(unused -> places.keySet().stream()
                        .map(partition -> requireNonNull(moves.get(partition)))
                        .toList());
    }

    /** {@code moved} hears of each partition as soon as it is done, so that a failure halfway hides nothing. */
    public CompletableFuture<Void> rewind(Map<String, Place> places, StateChoice state, Consumer<Move> moved) {
        return hasState()
                .thenCompose(stateful -> patiently(log::layout)
                        .thenCompose(layout -> borrow(
                                List.copyOf(places.keySet()),
                                (partition, fence) -> patiently(() -> establish(partition, fence))
                                        .thenCompose(old -> patiently(() -> plan(
                                                partition, old, requireNonNull(places.get(partition)), log, false)))
                                        .thenCompose(move -> patiently(() -> rewindHead(
                                                        move,
                                                        requireNonNull(places.get(partition)),
                                                        fence,
                                                        stateful,
                                                        state))
                                                .thenCompose(to -> patiently(() -> fence.save(to)))
                                                .thenAccept(to -> moved.accept(
                                                        new Move(partition, move.from(), to, move.expired())))),
                                () -> {
                                    if (state == StateChoice.RESET
                                            && places.keySet().containsAll(layout.partitions())) {
                                        new StateRecords(env.store(), function.group()).clear();
                                    }
                                })));
    }

    /** Whether any partition may have state, timers or windows. */
    public CompletableFuture<Boolean> hasState() {
        return env.io()
                .call(() ->
                        !new StateRecords(env.store(), function.group()).names().isEmpty()
                                || records.checkpoints().values().stream()
                                        .anyMatch(checkpoint -> checkpoint.head() != null
                                                && checkpoint.head().mode() == Commit.Mode.STATE));
    }

    /** Removes a state or a timer from every key. */
    public CompletableFuture<Void> drop(String name) {
        StoredState stored = new StoredState(env.store(), function);
        return env.io()
                .call(stored::names)
                .thenCompose(names -> env.io().call(records::checkpoints).thenCompose(checkpoints -> {
                    Definition kept = stored.definition(names.stream()
                            .filter(other -> !other.name().equals(name))
                            .toList());
                    return borrow(
                            List.copyOf(new TreeSet<>(checkpoints.keySet())),
                            (partition, fence) -> patiently(() -> establish(partition, fence))
                                    .thenCompose(old ->
                                            patiently(() -> editor(partition).rewrite(fence, old, kept)))
                                    .thenCompose(mirror -> patiently(() -> fence.save(mirror))),
                            () -> {
                                for (StateName dropped : names) {
                                    if (dropped.name().equals(name)) {
                                        new StateRecords(env.store(), function.group()).remove(dropped);
                                    }
                                }
                            });
                }));
    }

    /** Makes a dead letter of a partition's oldest unfinished event, provided that it still follows this checkpoint. */
    public CompletableFuture<Void> skip(String partition, long after, String why, Consumer<Move> moved) {
        LetterWriter letters = new LetterWriter(
                env,
                new AppRecords(env.store(), function.app()).deadLetters(function.name()),
                function.group().hub());
        return new Borrower(
                        env,
                        function,
                        List.of(partition),
                        (unused, fence) -> patiently(() -> establish(partition, fence))
                                .thenCompose(old -> {
                                    Function<Checkpoint, CompletableFuture<Incoming>> giveUp =
                                            at -> blockingEvent(partition, at, after)
                                                    .thenCompose(event -> patiently(() -> letters.store(
                                                                    event,
                                                                    new Skipped(why),
                                                                    0,
                                                                    env.loop().now()))
                                                            .thenApply(stored -> event));
                                    return (HeadEditor.isMirror(old)
                                                    ? editor(partition).skip(fence, old, giveUp)
                                                    : giveUp.apply(old)
                                                            .thenApply(event -> old.movedTo(event.position())))
                                            .thenCompose(next -> patiently(() -> fence.save(next.with(Crashes.NONE))))
                                            .thenAccept(saved -> moved.accept(new Move(partition, old, saved, 0)));
                                })
                                .thenCompose(done -> letters.flush()))
                .run();
    }

    /** {@code afterAll} runs before the last partition is given back, so that its next owner finds all done. */
    private CompletableFuture<Void> borrow(
            List<String> partitions, BiFunction<String, Fence, CompletableFuture<?>> work, Offload.Action afterAll) {
        Set<String> left = new HashSet<>(partitions);
        return new Borrower(
                        env,
                        function,
                        partitions,
                        (partition, fence) -> work.apply(partition, fence)
                                .thenCompose(done -> left.remove(partition) && left.isEmpty()
                                        ? patiently(() -> env.io().run(afterAll).thenApply(unused -> true))
                                        : completedFuture(true)))
                .run();
    }

    private CompletableFuture<Checkpoint> rewindHead(
            Move move, Place place, Fence fence, boolean stateful, StateChoice state) {
        Checkpoint to = move.to().withHead(move.from().head());
        return stateful || HeadEditor.isMirror(to)
                ? joinedAt(move, place)
                        .thenCompose(joined -> editor(move.partition())
                                .rewind(fence, to, joined, stateful ? Commit.Mode.STATE : Commit.Mode.OUTPUTS, state))
                : completedFuture(to);
    }

    /** A sequence number counts only in the first log, so the others go to that event's time. */
    private CompletableFuture<Map<String, Commit.Input>> joinedAt(Move move, Place place) {
        Place same = place instanceof Place.SequenceNumber
                ? move.to().anchor().<Place>map(Place.Time::new).orElse(Place.Edge.START)
                : place;
        Map<String, Commit.Input> found = new TreeMap<>();
        return CompletableFuture.allOf(function.joinedInputs().stream()
                        .map(logs)
                        .map(other -> other.layout()
                                .thenAcceptBoth(
                                        other.find(move.partition(), same),
                                        (layout, at) -> found.put(
                                                other.group().place(),
                                                new Commit.Input(
                                                        Resume.at(at.in(layout.createdAt()), List.of()),
                                                        Commit.Marks.NONE))))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(unused -> found);
    }

    private CompletableFuture<Move> toSnapshot(Move move) {
        return env.threads()
                .bulk()
                .call(() -> new Move(
                        move.partition(),
                        move.from(),
                        editor(move.partition()).snapshotBy(move.to()).checkpoint(),
                        move.expired()));
    }

    private HeadEditor editor(String partition) {
        return new HeadEditor(env, new HeadRecords(env.store(), function.group(), partition));
    }

    private CompletableFuture<Checkpoint> establish(String partition, Fence fence) {
        return env.io()
                .call(() -> records.reader()
                        .orElseThrow(() -> new IOException(function.name() + " has never run. Start the app once.")))
                .thenApply(reader -> new FirstCheckpoint(env.io(), env.store(), log, reader.value()))
                .thenCompose(first -> fence.establish(stored -> first.choose(partition, stored)));
    }

    /** With {@code roughly}, a place that the partition's ends can tell takes no link. */
    private CompletableFuture<Move> plan(
            String partition, Checkpoint old, Place place, PartitionedLog source, boolean roughly) {
        return source.layout()
                .thenCompose(layout -> source.ends(partition).thenCompose(ends -> {
                    CompletableFuture<Checkpoint> target = roughly && !(place instanceof Place.Time)
                            ? completedFuture(Checkpoint.after(
                                    Math.clamp(numberOf(place), ends.first(), Math.max(ends.first(), ends.last() + 1))
                                            - 1,
                                    Checkpoint.NO_OFFSET))
                            : source.find(partition, place);
                    long unread = Checkpoint.validIn(layout.createdAt(), old).equals(old)
                            ? old.expiredBefore(ends.first(), -1)
                            : 0;
                    long askedFor = place instanceof Place.SequenceNumber at ? ends.first() - at.number() : 0;
                    return target.thenApply(found -> new Move(
                            partition,
                            old,
                            found.with(old.lineage()
                                    .rewound(layout.createdAt())
                                    .plusExpired(unread, env.loop().now())),
                            Math.max(unread, askedFor)));
                }));
    }

    private static long numberOf(Place place) {
        return place instanceof Place.SequenceNumber at ? at.number() : place == Place.Edge.START ? 0 : Long.MAX_VALUE;
    }

    private CompletableFuture<Incoming> blockingEvent(String partition, Checkpoint checkpoint, long expected) {
        return patiently(log::layout)
                .thenCombine(patiently(() -> log.ends(partition)), (layout, ends) -> {
                    boolean sameLog = checkpoint.lineage().hubCreatedAt().equals(Optional.of(layout.createdAt()));
                    if (checkpoint.sequenceNumber() != expected
                            || !sameLog
                            || expected + 1 < ends.first()
                            || expected >= ends.last()) {
                        throw new IllegalStateException(
                                "Event %d no longer blocks partition %s, so nothing was skipped. See 'millrace status'."
                                        .formatted(expected + 1, partition));
                    }
                    return expected + 1;
                })
                .thenCompose(number -> patiently(() -> log.read(partition, number)));
    }

    /** Rides out a hiccup, but unlike a host gives up: a person is waiting. */
    private <T> CompletableFuture<T> patiently(Supplier<CompletableFuture<T>> attempt) {
        CompletableFuture<T> result = attempt.get();
        for (int failures = 1; failures < TRIES; failures++) {
            Duration wait = Backoff.INFRASTRUCTURE.after(failures, env.random());
            result = result.exceptionallyCompose(
                    failure -> env.loop().after(wait).thenCompose(unused -> attempt.get()));
        }
        return result;
    }
}
