package io.millrace.store.internal;

import io.millrace.store.Entry;
import io.millrace.store.Metadata;
import io.millrace.store.Store;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A store for one process, gone when that ends. */
public final class MemoryStore implements Store {
    private final InstantSource clock;
    private final NavigableMap<String, Entry> entries = new TreeMap<>();
    private final Map<String, byte[]> bodies = new HashMap<>();
    private long writes;

    public MemoryStore(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public synchronized Optional<Entry> get(String name) {
        return Optional.ofNullable(entries.get(name));
    }

    @Override
    public synchronized Optional<byte[]> body(String name) {
        return Optional.ofNullable(bodies.get(name)).map(byte[]::clone);
    }

    @Override
    public synchronized List<Entry> list(String prefix) {
        return List.copyOf(entries.subMap(prefix, prefix + Character.MAX_VALUE).values());
    }

    @Override
    public synchronized Page page(String folder, String cursor, int most) {
        List<Entry> page = entries
                .subMap(cursor.isEmpty() ? folder : cursor, false, folder + Character.MAX_VALUE, false)
                .values()
                .stream()
                .limit(most)
                .toList();
        return new Page(
                page,
                page.size() < most
                        ? Optional.empty()
                        : Optional.of(page.getLast().name()));
    }

    @Override
    public synchronized Optional<String> create(String name, Map<String, String> metadata, byte[] body) {
        Metadata.check(metadata);
        if (entries.containsKey(name)) {
            return Optional.empty();
        }
        bodies.put(name, body.clone());
        return Optional.of(write(name, metadata));
    }

    @Override
    public synchronized Optional<String> update(String name, Map<String, String> metadata, String version) {
        Metadata.check(metadata);
        return has(name, version) ? Optional.of(write(name, metadata)) : Optional.empty();
    }

    @Override
    public synchronized boolean delete(String name, String version) {
        if (!has(name, version)) {
            return false;
        }
        entries.remove(name);
        bodies.remove(name);
        return true;
    }

    private boolean has(String name, String version) {
        return get(name).filter(entry -> entry.matches(version)).isPresent();
    }

    private String write(String name, Map<String, String> metadata) {
        String version = Long.toString(++writes);
        entries.put(name, new Entry(name, metadata, version, clock.instant()));
        return version;
    }
}
