package io.millrace.host.internal.records;

import io.millrace.store.Entry;
import io.millrace.store.Store;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The records of one consumer group, which are laid out as the Azure SDKs have them, so that either can go on from the other. In each write, a null version means that the record must not exist yet. */
public record GroupRecords(Store store, Group group) {
    public Map<String, Stored<Ownership>> ownerships() throws IOException {
        Map<String, Stored<Ownership>> byPartition = new HashMap<>();
        for (Entry entry : store.list(ownershipName(""))) {
            byPartition.put(Records.lastPart(entry), Stored.of(Ownership.read(entry), entry));
        }
        return byPartition;
    }

    public Optional<Stored<Ownership>> ownership(String partition) throws IOException {
        return store.get(ownershipName(partition)).map(entry -> Stored.of(Ownership.read(entry), entry));
    }

    public Optional<String> putOwnership(String partition, Ownership ownership, @Nullable String version)
            throws IOException {
        return Records.put(store, ownershipName(partition), ownership.metadata(), version);
    }

    public Map<String, Checkpoint> checkpoints() throws IOException {
        Map<String, Checkpoint> byPartition = new HashMap<>();
        for (Entry entry : store.list(checkpointName(""))) {
            byPartition.put(Records.lastPart(entry), Checkpoint.read(entry));
        }
        return byPartition;
    }

    public Optional<Stored<Checkpoint>> checkpoint(String partition) throws IOException {
        Optional<Entry> entry = store.get(checkpointName(partition));
        return entry.isEmpty() ? Optional.empty() : Optional.of(Stored.of(Checkpoint.read(entry.get()), entry.get()));
    }

    public Optional<String> putCheckpoint(String partition, Checkpoint checkpoint, @Nullable String version)
            throws IOException {
        return Records.put(store, checkpointName(partition), checkpoint.metadata(), version);
    }

    public Optional<Stored<Reader>> reader() throws IOException {
        return Records.get(store, readerName(), Reader.class);
    }

    public Optional<String> putReader(Reader reader, @Nullable String version) throws IOException {
        return Records.put(store, readerName(), Records.metadata(reader), version);
    }

    private String ownershipName(String partition) {
        return group.path() + "/ownership/" + partition;
    }

    private String checkpointName(String partition) {
        return group.path() + "/checkpoint/" + partition;
    }

    private String readerName() {
        return Records.ROOT + "readers/" + group.path();
    }
}
