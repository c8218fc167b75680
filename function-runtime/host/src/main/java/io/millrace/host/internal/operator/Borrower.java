package io.millrace.host.internal.operator;

import static java.util.stream.Collectors.joining;

import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.fleet.Fleet;
import io.millrace.host.internal.fleet.GroupView;
import io.millrace.host.internal.fleet.Membership;
import io.millrace.host.internal.partition.Fence;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Member.Duty;
import io.millrace.host.internal.records.Member.Role;
import io.millrace.host.internal.records.PublishedFunction;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Joins an app for as long as it takes to be handed some partitions, change their checkpoints, and release them. */
final class Borrower implements Membership.Participant {
    /** A dead owner's 10 s or a live one's drain, with time to spare. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Environment env;
    private final AppRecords app;
    private final GroupRecords records;
    private final String function;
    private final BiFunction<String, Fence, CompletableFuture<?>> work;

    private final Membership membership;
    private final Set<String> wanted;
    private final Set<String> inHand = new HashSet<>();
    private final CompletableFuture<Void> outcome = new CompletableFuture<>();
    private long changes;

    /** {@code work} gets each partition once it is claimed, and must fence it if it is to write. */
    Borrower(
            Environment env,
            PublishedFunction function,
            List<String> partitions,
            BiFunction<String, Fence, CompletableFuture<?>> work) {
        this.env = env;
        this.app = new AppRecords(env.store(), function.app());
        this.records = new GroupRecords(env.store(), function.group());
        this.function = function.name();
        this.work = work;
        this.wanted = new LinkedHashSet<>(partitions);
        this.membership = new Membership(env, app, "operator", this);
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
                                                env.faults().ofTheHost().stream()
                                                        .map(Problem::text)
                                                        .collect(joining(" ")))));
        return outcome.handle((unused, failure) -> membership.leave().handle((left, ignored) -> true))
                .thenCompose(left -> left)
                .thenCompose(left -> outcome);
    }

    @Override
    public Member describe() {
        return new Member(
                "",
                Role.OPERATOR,
                changes,
                null,
                List.of(Duty.of(function, records.group(), List.copyOf(wanted), Member.Work.NONE)),
                List.of(),
                List.of());
    }

    @Override
    public void expelled() {
        fail("The command lost touch with the store for too long. Run it again.");
    }

    @Override
    public CompletableFuture<?> listed(Fleet fleet) {
        return env.threads().listing().call(records::ownerships).thenAccept(ownerships -> {
            GroupView view = new GroupView(
                    fleet,
                    records.group(),
                    List.of(),
                    List.of(),
                    ownerships,
                    new GroupView.Self(false, true, List.of()));
            if (!view.sdkHosts().isEmpty()) {
                fail(
                        "An Azure SDK host (%s) is reading %s, and would write over the new position. Stop it first; if it crashed, wait two minutes."
                                .formatted(Failures.oneLine(String.join(", ", view.sdkHosts())), records.group()));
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
        Fence fence = new Fence(env, app, records, partition, view.self());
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
