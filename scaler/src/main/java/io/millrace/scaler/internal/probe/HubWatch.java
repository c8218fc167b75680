package io.millrace.scaler.internal.probe;

import static java.util.Objects.requireNonNull;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.client.internal.HubClient;
import io.millrace.ledger.internal.PublishedFunction;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps one hub's partition ends as fresh as half the service's quota of management reads allows. */
final class HubWatch {

    private static final Duration DESCRIBE_INTERVAL = Duration.ofSeconds(30);

    /** Older than any live host's latest report. */
    private static final Duration REPORT_AGE = Duration.ofSeconds(4);

    record Reading(PartitionProperties kept, Duration at) {}

    /** A partition's latest reading, and the newest that no report of a host can be behind of. */
    record Ends(Reading latest, List<Reading> earlier) {
        long endBeforeReports(Duration now) {
            return Stream.concat(Stream.of(latest), earlier.stream())
                    .filter(reading -> now.minus(reading.at()).compareTo(REPORT_AGE) >= 0)
                    .mapToLong(reading -> reading.kept().lastSequenceNumber())
                    .findFirst()
                    .orElse(-1);
        }
    }

    private final Hubs hubs;
    private final PublishedFunction function;
    private final Map<String, Ends> ends = new HashMap<>();
    private @Nullable HubProperties hub;
    private Duration describedAt = Duration.ZERO;
    private @Nullable Duration refreshedAt;

    /** Any of the functions that read the hub will do. */
    HubWatch(Hubs hubs, PublishedFunction function) {
        this.hubs = hubs;
        this.function = function;
    }

    /** Reads the partitions that were read longest ago. */
    void refresh(Duration now) {
        long reads = refreshedAt == null
                ? HubClient.READS_AT_ONCE
                : Math.min(
                        HubClient.READS_AT_ONCE, now.minus(refreshedAt).toMillis() * HubClient.READS_PER_SECOND / 1000);
        refreshedAt = now;
        if (hub == null || now.minus(describedAt).compareTo(DESCRIBE_INTERVAL) >= 0) {
            describe(now);
            reads--;
        }
        Map<String, CompletableFuture<PartitionProperties>> asked = new LinkedHashMap<>();
        hub().partitions().stream()
                .sorted(Comparator.comparing(
                        id -> ends(id).map(known -> known.latest().at()).orElse(Duration.ofDays(-1))))
                .limit(Math.max(0, reads))
                .forEach(id -> asked.put(id, hubs.partition(function, id)));
        asked.forEach((id, answer) -> {
            Reading reading = new Reading(answer.join(), now);
            Optional<Ends> old = ends(id);
            if (old.isPresent()
                    && reading.kept().lastSequenceNumber()
                            < old.get().latest().kept().lastSequenceNumber()) {
                describedAt = now.minus(DESCRIBE_INTERVAL);
            }
            ends.put(
                    id,
                    new Ends(
                            reading,
                            old.stream()
                                    .flatMap(
                                            known -> Stream.concat(Stream.of(known.latest()), known.earlier().stream()))
                                    .limit(4)
                                    .toList()));
        });
    }

    HubProperties hub() {
        return requireNonNull(hub);
    }

    Optional<Ends> ends(String partition) {
        return Optional.ofNullable(ends.get(partition));
    }

    private void describe(Duration now) {
        HubProperties described = hubs.hub(function).join();
        if (hub != null && !hub.createdAt().equals(described.createdAt())) {
            ends.clear();
        }
        hub = described;
        describedAt = now;
    }
}
