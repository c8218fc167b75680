package io.millrace.localhub.internal;

import io.millrace.localhub.internal.auth.Gate;
import io.millrace.localhub.internal.model.Throughput;
import io.vertx.core.net.KeyCertOptions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that a local hub is told.
 *
 * @param name of the namespace, in the names of Capture files
 * @param hubs by name, in any letter case; a folder may hold others too
 */
public record HubOptions(
        String name,
        Listeners listeners,
        Gate gate,
        Throughput.Units units,
        Duration retention,
        Map<String, HubSettings> hubs,
        InstantSource clock) {
    public static final HubOptions DEFAULTS = new HubOptions(
            "localhost",
            Listeners.DEFAULTS,
            Gate.OPEN,
            Throughput.Units.UNLIMITED,
            Duration.ofDays(7),
            Map.of(),
            InstantSource.system());

    public HubOptions {
        Map<String, HubSettings> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        byName.putAll(hubs);
        hubs = Collections.unmodifiableMap(byName);
    }

    public HubOptions with(Listeners other) {
        return new HubOptions(name, other, gate, units, retention, hubs, clock);
    }

    public HubOptions with(Gate other) {
        return new HubOptions(name, listeners, other, units, retention, hubs, clock);
    }

    public HubOptions withRetention(Duration other) {
        return new HubOptions(name, listeners, gate, units, other, hubs, clock);
    }

    public HubOptions withClock(InstantSource other) {
        return new HubOptions(name, listeners, gate, units, retention, hubs, other);
    }

    public HubOptions withPort(int port) {
        return with(listeners.withPorts(port, listeners.httpPort(), listeners.kafkaPort()));
    }

    public HubOptions withTls(KeyCertOptions tls) {
        return with(listeners.withTls(tls));
    }

    /** Adds hubs, or gives those that it has another number of partitions. */
    public HubOptions withHubs(Map<String, Integer> partitionsByHub) {
        Map<String, HubSettings> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(hubs);
        partitionsByHub.forEach((hub, count) -> all.put(hub, settings(hub).withPartitions(count)));
        return new HubOptions(name, listeners, gate, units, retention, all, clock);
    }

    HubSettings settings(String hub) {
        return hubs.getOrDefault(hub, HubSettings.of(0));
    }
}
