package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.state.internal.keys.Keys;
import io.millrace.state.internal.keys.StateMemory;
import io.millrace.state.internal.model.Definition;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The copies of state that a function has on this host for partitions that it does not own. A successor gets one while the owner
 * still works, so that the move itself is brief. It belongs to the loop.
 */
public final class Replicas {
    /** A copy that needed no longer than this to catch up is as good as current. */
    private static final Duration NEARLY_CURRENT = Duration.ofMillis(500);

    private static final Duration FOLLOW_INTERVAL = Duration.ofMillis(500);
    /** An owner that changes its state faster than it can be copied must hand over some day. */
    private static final int MOST_ROUNDS = 10;

    private static final Duration KEPT_ON_DISK_FOR = Duration.ofMinutes(10);

    /** One partition's copy, and the work that is under way on it. */
    private static final class Spare {
        CompletableFuture<Optional<Replica>> copy = completedFuture(Optional.empty());
        boolean wanted;
        boolean following;
        int rounds;
        long idleSince;
    }

    private final Environment env;
    private final LogFunction function;
    private final Optional<Definition> state;
    private final List<PartitionedLog> logs;
    private final StateMemory memory;
    private final Runnable ready;
    private final Map<String, Spare> spares = new TreeMap<>();
    private boolean closed;

    /** {@code ready} runs when a copy has become nearly current. */
    Replicas(
            Environment env,
            LogFunction function,
            List<PartitionedLog> logs,
            Optional<Effects> effects,
            Runnable ready) {
        this.env = env;
        this.function = function;
        this.state = effects.flatMap(Effects::state);
        this.logs = logs;
        this.memory = effects.map(Effects::memory).orElseGet(() -> new StateMemory(0));
        this.ready = ready;
    }

    /** Says which partitions are about to come from peers, and gives those of them that may be asked for now. */
    public List<String> warm(List<String> coming) {
        if (state.isEmpty()) {
            return coming;
        }
        coming.forEach(partition -> spares.computeIfAbsent(partition, unused -> new Spare()));
        for (var entry : List.copyOf(spares.entrySet())) {
            Spare spare = entry.getValue();
            boolean wanted = coming.contains(entry.getKey());
            spare.idleSince = spare.wanted ? env.loop().nanoTime() : spare.idleSince;
            spare.rounds = wanted ? spare.rounds : 0;
            spare.wanted = wanted;
            if (wanted && !spare.following) {
                follow(entry.getKey(), spare);
            }
        }
        return coming.stream()
                .filter(partition -> requireNonNull(spares.get(partition)).rounds >= MOST_ROUNDS)
                .toList();
    }

    /** Drops the copies that are not of these partitions, nor about to be. Those on disk stay for a while, since partitions often come back. */
    public void keepOnly(Set<String> claimed) {
        List.copyOf(spares.keySet()).stream()
                .filter(partition -> !claimed.contains(partition) && !requireNonNull(spares.get(partition)).wanted)
                .filter(partition -> !memory.isOnDisk()
                        || env.loop().hasElapsed(KEPT_ON_DISK_FOR, requireNonNull(spares.get(partition)).idleSince))
                .forEach(this::drop);
    }

    /** The partitions of which it has a copy, or is making one. */
    public List<String> held() {
        return List.copyOf(spares.keySet());
    }

    public void close() {
        closed = true;
        held().forEach(this::drop);
    }

    /** The keys of a partition that this host now owns, as they are in its head. It makes one try. */
    CompletableFuture<Keys> take(String partition, Head head) {
        Spare spare = requireNonNullElseGet(spares.remove(partition), Spare::new);
        spare.wanted = false;
        return spare.copy.thenCompose(copy -> update(partition, copy, head)).thenApply(replica -> replica.keys);
    }

    /** Takes back the keys of a partition that was given up. {@code head} is empty unless they are exactly what it holds. */
    void release(String partition, Keys keys, Optional<Head> head) {
        if (head.isEmpty() || !memory.isOnDisk() || closed || spares.containsKey(partition)) {
            discard(keys);
            return;
        }
        Spare spare = new Spare();
        spare.idleSince = env.loop().nanoTime();
        Replica replica = new Replica(records(partition), keys, memory, head.get());
        spare.copy = env.userCode()
                .run(keys::unload)
                .handle((unloaded, failure) -> Optional.of(replica).filter(unused -> discardIf(failure, keys)));
        spares.put(partition, spare);
    }

    /** Whatever goes wrong here goes wrong again after the claim, and is reported then. */
    private void follow(String partition, Spare spare) {
        long began = env.loop().nanoTime();
        spare.following = true;
        spare.copy = spare.copy.thenCompose(copy -> env.io()
                .call(records(partition)::head)
                .handle((head, failure) -> failure == null ? head : Optional.<Stored<Head>>empty())
                .thenCompose(head -> head.isEmpty()
                        ? completedFuture(copy)
                        : update(partition, copy, head.get().value())
                                .handle((replica, failure) -> Optional.ofNullable(replica))));
        Bugs.whenDone(spare.copy, copy -> {
            boolean wasReady = spare.rounds >= MOST_ROUNDS;
            spare.rounds =
                    copy.isEmpty() || !env.loop().hasElapsed(NEARLY_CURRENT, began) ? MOST_ROUNDS : spare.rounds + 1;
            if (!wasReady && spare.rounds >= MOST_ROUNDS) {
                ready.run();
            }
            env.loop().schedule(spare.rounds >= MOST_ROUNDS ? FOLLOW_INTERVAL : Duration.ZERO, () -> {
                spare.following = spare.wanted && copy.isEmpty();
                if (spare.wanted && copy.isPresent()) {
                    follow(partition, spare);
                }
            });
        });
    }

    private CompletableFuture<Replica> update(String partition, Optional<Replica> copy, Head head) {
        Optional<Replica> usable = copy.filter(replica -> replica.canFollow(head));
        copy.filter(unused -> usable.isEmpty()).ifPresent(outdated -> discard(outdated.keys));
        return usable.map(CompletableFuture::completedFuture)
                .orElseGet(() -> env.userCode()
                        .call(() -> new Replica(records(partition), newKeys(partition), memory, Head.EMPTY)))
                .thenCompose(replica -> env.threads()
                        .bulk()
                        .run(() -> replica.follow(head))
                        .whenComplete((followed, failure) -> discardIf(failure, replica.keys))
                        .thenApply(followed -> replica));
    }

    private Keys newKeys(String partition) throws IOException {
        return new Keys(
                state.orElseThrow(),
                partition,
                (input, original) ->
                        logs.get(input).restore(logs.get(input).group().hub(), partition, original),
                memory,
                memory.newTable());
    }

    private void drop(String partition) {
        Spare spare = requireNonNull(spares.remove(partition));
        spare.wanted = false;
        Bugs.whenDone(spare.copy, copy -> copy.ifPresent(replica -> discard(replica.keys)));
    }

    /** Gives whether they are kept. */
    private boolean discardIf(@Nullable Throwable failure, Keys keys) {
        if (failure != null) {
            discard(keys);
        }
        return failure == null;
    }

    private void discard(Keys keys) {
        keys.close(env.threads().user());
    }

    private HeadRecords records(String partition) {
        return new HeadRecords(env.store(), function.log().group(), partition);
    }
}
