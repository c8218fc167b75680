package io.millrace.host.internal.partition;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Bugs;
import io.millrace.common.internal.Loop;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Fatal;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.NotStarted;
import io.millrace.host.internal.records.Crashes;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the event that kills the process. Once a partition's owners have died twice in a row, the whole host makes one call at
 * a time for a while, and records each event in its checkpoint before its call. So a successor knows which it was.
 */
public final class CrashGuard {
    /** A partition that is being worked. It is called on the loop. */
    interface Guarded {
        Crashes crashes();

        /** Completes once a successor would find them. */
        CompletableFuture<?> record(Crashes crashes);

        void limitBatches(int most);
    }

    private final Loop loop;
    private final BooleanSupplier leased;
    private final Map<List<String>, Guarded> partitions = new LinkedHashMap<>();
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private boolean turnTaken;
    private volatile boolean careful;

    public CrashGuard(Loop loop, BooleanSupplier leased) {
        this.loop = loop;
        this.leased = leased;
    }

    public Handler around(String function, Handler handler, Executor threads) {
        return call -> careful && !call.redriven()
                ? loop.submit(() -> inTurn(function, call, handler, threads))
                : handler.handle(call);
    }

    void add(String function, String partition, Guarded guarded) {
        partitions.put(List.of(function, partition), guarded);
        review();
    }

    void remove(String function, String partition) {
        partitions.remove(List.of(function, partition));
        review();
    }

    /** Looks again at whether any partition calls for care. */
    void review() {
        careful = partitions.values().stream()
                .anyMatch(partition -> partition.crashes().callForCare());
        partitions.values().forEach(partition -> partition.limitBatches(careful ? 1 : Integer.MAX_VALUE));
        while (!careful && !waiting.isEmpty()) {
            waiting.remove().run();
        }
    }

    private CompletableFuture<Boolean> inTurn(String function, Call call, Handler handler, Executor threads) {
        CompletableFuture<Void> turn = new CompletableFuture<>();
        waiting.add(() -> turn.complete(null));
        CompletableFuture<Boolean> ended =
                turn.thenCompose(unused -> careful && call.events().size() == 1
                        ? recordAndCall(
                                partitions.get(List.of(
                                        function, call.events().getFirst().partition())),
                                call,
                                handler,
                                threads)
                        : failedFuture(new NotStarted()));
        Bugs.whenDone(ended.handle((done, failure) -> true), unused -> {
            turnTaken = false;
            nextTurn();
        });
        nextTurn();
        return ended;
    }

    private void nextTurn() {
        if (!turnTaken && !waiting.isEmpty()) {
            turnTaken = true;
            loop.execute(waiting.remove());
        }
    }

    private CompletableFuture<Boolean> recordAndCall(
            @Nullable Guarded partition, Call call, Handler handler, Executor threads) {
        long number = call.events().getFirst().sequenceNumber();
        if (partition == null || call.stopRequested()) {
            return failedFuture(new NotStarted());
        }
        if (partition.crashes().blames(number)) {
            return failedFuture(new Fatal(
                    "The process ended twice during the call for this event, as when it runs out of memory or exits."));
        }
        CompletableFuture<Boolean> called = partition
                .record(partition.crashes().aboutToCall(number))
                .handle((recorded, failure) -> failure == null)
                .thenComposeAsync(
                        recorded -> recorded && leased.getAsBoolean() && !call.stopRequested()
                                ? start(handler, call)
                                : failedFuture(new NotStarted()),
                        threads);
        // The record must be gone before another event has its turn.
        return called.handleAsync(
                        (done, failure) ->
                                partition.record(partition.crashes().survived()).handle((cleared, doubt) -> true),
                        loop)
                .thenCompose(cleared -> cleared)
                .thenCompose(cleared -> called);
    }

    private static CompletionStage<Boolean> start(Handler handler, Call call) {
        try {
            return handler.handle(call).thenApply(unused -> true);
        } catch (Throwable failure) {
            return failedFuture(failure);
        }
    }
}
