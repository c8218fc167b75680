package io.millrace.host.internal.fleet;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Tells from a series of listings which members have stopped writing their record. */
final class Roster {

    /** Any longer between two listings, and it may have been the store or this host that stood still. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(5);

    private record Sighting(String version, long since) {}

    private Map<String, Sighting> sightings = Map.of();
    private long listedAt;
    private final Duration deadAfter;

    Roster(Duration deadAfter) {
        this.deadAfter = deadAfter;
    }

    /** Takes the members' versions from a listing that has just returned, and gives those of the dead. */
    Map<String, String> listed(Map<String, String> versions, long now) {
        Map<String, Sighting> before = now - listedAt > LONGEST_GAP.toNanos() ? Map.of() : sightings;
        Map<String, String> dead = new TreeMap<>();
        sightings = new HashMap<>();
        listedAt = now;
        versions.forEach((id, version) -> {
            Sighting old = before.get(id);
            Sighting sighting = old != null && old.version().equals(version) ? old : new Sighting(version, now);
            sightings.put(id, sighting);
            if (now - sighting.since() >= deadAfter.toNanos()) {
                dead.put(id, version);
            }
        });
        return dead;
    }

    /** Others may be failing to write for the same reason, so their time starts again. */
    void storeFailed() {
        sightings = Map.of();
    }

    /** How long until the next member would be dead, if nothing changes. */
    Duration untilNextDeath(long now) {
        return sightings.values().stream()
                .map(sighting -> deadAfter.minusNanos(now - sighting.since()))
                .filter(Duration::isPositive)
                .min(Comparator.naturalOrder())
                .orElse(deadAfter);
    }
}
