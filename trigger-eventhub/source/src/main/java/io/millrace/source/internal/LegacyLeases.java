package io.millrace.source.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.Records;
import io.millrace.host.internal.records.Stored;
import io.millrace.store.Entry;
import io.millrace.store.Store;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Reads the JSON lease blobs that came before the current SDKs' layout. We never write them. */
final class LegacyLeases {
    private LegacyLeases() {}

    static Optional<Stored<Checkpoint>> find(Store store, Group group, String partition, String prefix)
            throws IOException {
        for (String folder : folders(group, prefix)) {
            Optional<Entry> entry = store.get(folder + "/" + partition);
            if (entry.isPresent()) {
                JsonNode lease = Records.tree(
                        entry.get().name(), store.body(entry.get().name()).orElse(new byte[0]));
                String offset = field(lease, "Offset", "offset").asText("");
                // A lease that was never checkpointed says sequence number 0, which would skip an event.
                if (!offset.isEmpty() && !offset.equals(Checkpoint.NO_OFFSET)) {
                    long number =
                            field(lease, "SequenceNumber", "sequenceNumber").asLong(Checkpoint.UNKNOWN);
                    return Optional.of(Stored.of(Checkpoint.after(number, offset), entry.get()));
                }
            }
        }
        return Optional.empty();
    }

    /** These hosts kept the letter case that they were configured with, which may not be ours. */
    private static Set<String> folders(Group group, String prefix) {
        String lower = group.name().toLowerCase(Locale.ROOT);
        List<String> spellings = List.of(group.name(), lower.equals("$default") ? "$Default" : lower, lower);
        String hub = group.namespace() + "/" + group.hub() + "/";
        Set<String> folders = new LinkedHashSet<>();
        for (String parent : List.of(hub, hub.toLowerCase(Locale.ROOT), prefix)) {
            spellings.forEach(name -> folders.add(parent + name));
        }
        return folders;
    }

    private static JsonNode field(JsonNode lease, String dotNetName, String javaName) {
        return lease.has(dotNetName) ? lease.path(dotNetName) : lease.path(javaName);
    }
}
