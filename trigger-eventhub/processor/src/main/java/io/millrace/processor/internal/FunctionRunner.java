package io.millrace.processor.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.engine.internal.Dispatcher;
import io.millrace.engine.internal.Loop;
import io.millrace.ledger.internal.DeadLetters;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.Member.Duty;
import io.millrace.ledger.internal.Member.PartitionReport;
import io.millrace.processor.internal.env.Faults;
import io.millrace.processor.internal.fleet.Fleet;
import io.millrace.processor.internal.partition.PartitionContext;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A function that has started on this host: its calls, its partitions and its housekeeping. */
final class FunctionRunner {
    private static final System.Logger LOG = System.getLogger("io.millrace.host");
    private static final Duration DESCRIBE_INTERVAL = Duration.ofSeconds(30);
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(10);

    final Dispatcher dispatcher;
    final Holdings holdings;

    private final PartitionContext context;
    private final Optional<Duration> deadLetterRetention;
    private final Loop loop;
    private final Redriver redriver;

    private long describedAt;
    private final Faults.Fault sweepFault;
    private CompletableFuture<?> sweep = completedFuture(true);
    private long sweptAt;
    private boolean paused;

    /** Completes if another function has become the group's reader, as it may while this host stands still. */
    final CompletableFuture<Void> displaced = new CompletableFuture<>();

    FunctionRunner(
            PartitionContext context, HubProperties hub, Optional<Duration> deadLetterRetention, Runnable changed) {
        this.sweepFault = context.faults().about(context.function() + ", dead letter retention");
        this.context = context;
        this.deadLetterRetention = deadLetterRetention;
        this.loop = context.env().loop();
        this.dispatcher = context.dispatcher();
        this.holdings = new Holdings(context, hub.partitions(), changed);
        this.redriver = new Redriver(context);
        this.describedAt = loop.nanoTime();
        this.sweptAt = loop.nanoTime() - SWEEP_INTERVAL.toNanos();
    }

    CompletableFuture<?> review(Fleet fleet) {
        followPause(fleet.live().paused().contains(context.function()));
        context.evidence().review(fleet);
        redriver.review(fleet);
        lookForChanges();
        sweepDeadLetters(fleet.storeTime());
        return holdings.review(fleet);
    }

    Duty duty() {
        Dispatcher.Totals totals = dispatcher.totals();
        return new Duty(
                context.function(),
                context.ledger().group().path(),
                String.join(" ", holdings.asking()),
                paused && dispatcher.idle(),
                new Member.Work(
                        totals.age().toMillis(),
                        totals.successes(),
                        totals.events(),
                        totals.busy().toMillis(),
                        totals.keyless()));
    }

    List<PartitionReport> reports() {
        return holdings.reports();
    }

    CompletableFuture<?> leave(Duration patience) {
        return CompletableFuture.allOf(holdings.leave(patience), redriver.stop());
    }

    private void followPause(boolean pause) {
        if (pause != paused) {
            paused = pause;
            dispatcher.pause(pause);
            LOG.log(
                    Level.INFO,
                    context.function()
                            + (pause
                                    ? " is paused until 'millrace resume " + context.function() + "'"
                                    : " is resumed"));
        }
    }

    /** A failure goes unreported here, since links and heartbeats report the same. */
    private void lookForChanges() {
        if (loop.hasElapsed(DESCRIBE_INTERVAL, describedAt)) {
            describedAt = loop.nanoTime();
            context.positions().hub().thenAccept(hub -> holdings.partitionsAre(hub.partitions()));
            String us = context.firstCheckpoint().reader().qualifiedName();
            context.env().io().call(context.ledger()::reader).thenAccept(found -> {
                if (found.isPresent() && !found.get().value().qualifiedName().equalsIgnoreCase(us)) {
                    displaced.complete(null);
                }
            });
        }
    }

    private void sweepDeadLetters(Instant storeTime) {
        if (deadLetterRetention.isPresent()
                && holdings.holdsFirstPartition()
                && sweep.isDone()
                && loop.hasElapsed(SWEEP_INTERVAL, sweptAt)) {
            sweptAt = loop.nanoTime();
            DeadLetters letters = context.app().deadLetters(context.function());
            sweep = sweepFault
                    .retry(
                            () -> true,
                            () -> context.env()
                                    .deadLetterIo()
                                    .call(() -> letters.removeOlderThan(storeTime.minus(deadLetterRetention.get()))))
                    .thenAccept(removed -> {
                        if (removed > 0) {
                            LOG.log(
                                    Level.INFO,
                                    "%s: Removed %d dead letters that were past their retention."
                                            .formatted(context.function(), removed));
                        }
                    });
        }
    }
}
