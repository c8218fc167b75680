package io.millrace.processor.internal.operator;

import io.millrace.engine.internal.Failures;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.Member.Duty;
import io.millrace.ledger.internal.Member.Role;
import io.millrace.ledger.internal.PublishedFunction;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.env.Faults;
import io.millrace.processor.internal.fleet.Fleet;
import io.millrace.processor.internal.fleet.GroupView;
import io.millrace.processor.internal.fleet.Membership;
import io.millrace.processor.internal.partition.Fence;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Joins an app for as long as it takes to be handed some partitions, change their checkpoints, and release them. */
final class Loan implements Membership.Participant {
    /** A dead owner's 10 s or a live one's drain, with time to spare. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Environment env;
    private final AppLedger app;
    private final GroupLedger ledger;
    private final String function;
    private final BiFunction<String, Fence, CompletableFuture<?>> work;
    private final Faults faults;
    private final Membership membership;
    private final Set<String> wanted;
    private final Set<String> inHand = new HashSet<>();
    private final CompletableFuture<Void> outcome = new CompletableFuture<>();
    private long changes;

    /** {@code work} gets each partition once it is claimed, and must fence it. */
    Loan(
            Environment env,
            PublishedFunction function,
            List<String> partitions,
            BiFunction<String, Fence, CompletableFuture<?>> work) {
        this.env = env;
        this.app = new AppLedger(env.store(), function.app());
        this.ledger = new GroupLedger(env.store(), function.group());
        this.function = function.name();
        this.work = work;
        this.wanted = new LinkedHashSet<>(partitions);
        this.faults = new Faults(env);
        this.membership = new Membership(env, faults, app, "operator", this);
    }

    /** Call it on the loop. */
    CompletableFuture<Void> run() {
        membership.announce();
        env.loop()
                .schedule(
                        PATIENCE,
                        () -> fail(
                                "Partitions %s were not handed over within %d s. See 'millrace status', and try again. %s"
                                        .formatted(
                                                String.join(", ", wanted),
                                                PATIENCE.toSeconds(),
                                                String.join(" ", faults.ofTheHost()))));
        return outcome.handle((unused, failure) -> membership.leave().handle((left, ignored) -> true))
                .thenCompose(left -> left)
                .thenCompose(left -> outcome);
    }

    @Override
    public Member describe(String id) {
        return new Member(
                id,
                Role.OPERATOR,
                changes,
                List.of(new Duty(function, ledger.group().path(), String.join(" ", wanted), false, Member.Work.NONE)),
                List.of(),
                List.of());
    }

    @Override
    public void leasedUntil(long nanoTime) {}

    @Override
    public void expelled() {
        fail("The command lost touch with the store for too long. Run it again.");
    }

    @Override
    public CompletableFuture<?> listed(Fleet fleet) {
        return env.listingIo().call(ledger::ownerships).thenAccept(ownerships -> {
            GroupView view = new GroupView(fleet, ledger.group(), List.of(), List.of(), ownerships, false);
            if (!view.sdkHosts().isEmpty()) {
                fail(
                        "An Azure SDK host (%s) is reading %s, and would write over the new position. Stop it first; if it crashed, wait two minutes."
                                .formatted(Failures.oneLine(String.join(", ", view.sdkHosts())), ledger.group()));
            }
            for (String partition : List.copyOf(wanted)) {
                if (!outcome.isDone() && !view.heldByPeer(partition) && inHand.add(partition)) {
                    borrow(partition, view);
                }
            }
        });
    }

    @Override
    public boolean handoverPending() {
        return true;
    }

    private void borrow(String partition, GroupView view) {
        Fence fence = new Fence(env, app, ledger, partition, view.self());
        fence.claim(view.ownership(partition)).whenComplete((won, doubt) -> {
            if (doubt != null || !won) {
                inHand.remove(partition);
                return;
            }
            work.apply(partition, fence).whenComplete((unused, failure) -> {
                if (failure != null) {
                    outcome.completeExceptionally(failure);
                } else {
                    // Should the release fail, leaving frees the partition just as well.
                    fence.passTo("").whenComplete((passed, ignored) -> returned(partition));
                }
            });
        });
    }

    private void returned(String partition) {
        wanted.remove(partition);
        changes++;
        membership.announce();
        if (wanted.isEmpty()) {
            outcome.complete(null);
        }
    }

    private void fail(String message) {
        outcome.completeExceptionally(new IllegalStateException(message));
    }
}
