package io.millrace.console.internal.actions;

import static java.util.Objects.requireNonNull;

import io.millrace.client.internal.HubClient;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.source.internal.HubEvent;
import io.millrace.source.internal.HubSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Where some partitions of a hub ended at one moment, by which what came afterwards can be found. Its methods block. */
record HubMark(HubClient client, String hub, Map<String, Long> lastByPartition) {
    static HubMark of(HubClient client, String hub, Collection<String> partitions) {
        Map<String, Long> last = new TreeMap<>();
        partitions.forEach(id -> last.put(id, client.partition(hub, id).join().lastSequenceNumber()));
        return new HubMark(client, hub, last);
    }

    /** The partitions that have grown since, and where they end now. */
    Map<String, Long> grown() {
        Map<String, Long> now = new TreeMap<>(of(client, hub, lastByPartition.keySet()).lastByPartition);
        now.entrySet().removeAll(lastByPartition.entrySet());
        return now;
    }

    /** The first events since. They are only named if a function holds their partition, since the service then refuses us. */
    List<String> eventsSince(int most) {
        PartitionedLog log = new HubSource(client, hub, "$Default", false).asLog("", "");
        return grown().entrySet().stream()
                .flatMap(end -> LongStream.rangeClosed(
                                requireNonNull(lastByPartition.get(end.getKey())) + 1, end.getValue())
                        .mapToObj(number -> Map.entry(end.getKey(), number)))
                .limit(most)
                .map(place -> client.loop()
                        .submit(() -> log.read(place.getKey(), place.getValue()))
                        .handle((event, refused) -> event instanceof HubEvent read
                                ? EventJson.line(read)
                                : "(event " + place.getValue() + " of partition " + place.getKey() + ")")
                        .join())
                .toList();
    }
}
