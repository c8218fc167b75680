package io.millrace.examples.geofence;

import static java.util.Objects.requireNonNullElse;

import io.millrace.api.BlobInput;
import io.millrace.api.Event;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Ordering;
import io.millrace.api.PartitionRevoked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Vehicles run in parallel, and each one's fixes in order, which is what tells entering from leaving. */
@ApplicationScoped
public class Geofence {
    /** By partition and then vehicle, the fences that it was last inside. */
    private final Map<String, Map<String, Set<String>>> inside = new ConcurrentHashMap<>();

    /** Each crossing takes its fix's key, so a vehicle's crossings stay in order too. */
    @EventHubTrigger(value = "positions", ordering = Ordering.KEY)
    @EventHubOutput("crossings")
    List<Crossing> watch(Event<Fix> event, @BlobInput("reference/fences.json") List<Fence> fences) {
        Fix fix = event.body();
        Set<String> now = fences.stream()
                .filter(fence -> fence.contains(fix))
                .map(Fence::name)
                .collect(Collectors.toSet());
        Set<String> before = requireNonNullElse(
                inside.computeIfAbsent(event.partition(), unused -> new ConcurrentHashMap<>())
                        .put(fix.vehicle(), now),
                Set.of());
        return Stream.concat(before.stream(), now.stream())
                .filter(fence -> before.contains(fence) != now.contains(fence))
                .map(fence -> new Crossing(fix.vehicle(), fence, now.contains(fence)))
                .toList();
    }

    /** Another instance will see these vehicles move, so what we know of them would go stale. */
    void forget(@Observes PartitionRevoked revoked) {
        inside.remove(revoked.partition());
    }
}
