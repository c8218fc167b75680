package io.millrace.simulation.internal;

import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Ownership;
import io.millrace.host.internal.view.AppView;
import io.millrace.host.internal.view.FunctionView;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Notes a broken promise if events wait and nothing moves, while health or status says that all is well. */
final class StallCheck {
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** All that changes when a partition moves on. */
    private record Standing(Optional<Checkpoint> checkpoint, Ownership ownership, Duration since) {}

    private final Simulation sim;
    private final Map<Integer, Standing> standings = new HashMap<>();

    private final Set<Integer> suspected = new HashSet<>();

    StallCheck(Simulation sim) {
        this.sim = sim;
        sim.world.after(INTERVAL, this::look);
    }

    private void look() {
        sim.world.after(INTERVAL, this::look);
        for (int partition = 0; partition < sim.hub.partitions(); partition++) {
            Standing now = new Standing(
                    sim.history.checkpoint(partition), sim.history.ownership(partition), sim.world.elapsed());
            long last = sim.hub.lastNumber(partition);
            Standing old = standings.getOrDefault(partition, now);
            boolean waits = now.checkpoint()
                            .filter(checkpoint ->
                                    checkpoint.lineage().hubCreatedAt().equals(Optional.of(sim.hub.createdAt()))
                                            && checkpoint.lettersThrough() < last)
                            .isPresent()
                    && sim
                            .hub
                            .sent(
                                    sim.hub.createdAt(),
                                    partition,
                                    now.checkpoint().orElseThrow().sequenceNumber())
                            .stream()
                            .anyMatch(event -> !event.expired && !event.excused);
            boolean stands = waits
                    && old.checkpoint().equals(now.checkpoint())
                    && old.ownership().equals(now.ownership());
            standings.put(partition, stands ? old : now);
            if (stands && now.since().minus(old.since()).compareTo(PATIENCE) >= 0 && !sim.history.sdkHostsPresent) {
                // It may have begun to move just now, which the next look will show.
                boolean green = isGreen(Integer.toString(partition), now.ownership());
                int number = partition;
                sim.history.check(
                        !green || !suspected.contains(partition),
                        () -> "Health or status is green while partition " + number + " stands still");
                if (green && suspected.add(partition)) {
                    continue;
                }
                standings.put(partition, now);
            }
            suspected.remove(partition);
        }
    }

    private boolean isGreen(String partition, Ownership ownership) {
        AppView app = sim.status();
        FunctionView function = app.functions().stream()
                .filter(view -> view.name().equals(sim.functionName))
                .findFirst()
                .orElse(null);
        if (function == null || function.paused() || function.fault().isPresent() || function.expired() > 0) {
            return false;
        }
        sim.world.happened("stall");
        String subject = sim.functionName + ", partition " + partition + ":";
        // A host's heartbeat carries what its health shows.
        boolean healthy = function.hosts().stream()
                .anyMatch(host ->
                        host.id().equals(ownership.owner()) && host.problems().isEmpty());
        return healthy
                || app.problems(Duration.ofMinutes(5)).stream()
                        .noneMatch(problem -> problem.summary().startsWith(subject));
    }
}
