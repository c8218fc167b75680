package io.millrace.store.internal;

import io.millrace.store.Entry;
import io.millrace.store.Store;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * Keeps listings quick on a storage account that has blob versioning.
 *
 * <p>There, each heartbeat leaves a version behind, and a listing wades through them all, even those of deleted records.
 * Reading one record by its name stays quick. So each folder that is rewritten all the time gets a record with its names,
 * and is listed by reading those. On any other account this class does nothing.
 */
public final class IndexedStore implements Store {
    private static final Pattern BUSY_FOLDER =
            Pattern.compile("_millrace/(live/[^/]+|heads/[^/]+/[^/]+)/|[^_].*/(ownership|checkpoint)/");

    private final Store store;
    private final BooleanSupplier keepsVersions;
    private final Executor reads;

    /** By folder, the names that its index was last seen to have, so that a heartbeat need not look again. */
    private final Map<String, Set<String>> indexed = new ConcurrentHashMap<>();

    /** {@code keepsVersions} may turn true at any request to {@code store}. */
    public IndexedStore(Store store, BooleanSupplier keepsVersions, Executor reads) {
        this.store = store;
        this.keepsVersions = keepsVersions;
        this.reads = reads;
    }

    /** A record that is found here and not in its index was written by an earlier release, which kept none. */
    @Override
    public Optional<Entry> get(String name) throws IOException {
        return indexedIfPresent(name, store.get(name), false);
    }

    @Override
    public Optional<byte[]> body(String name) throws IOException {
        return store.body(name);
    }

    @Override
    public List<Entry> list(String prefix) throws IOException {
        if (!hasIndex(prefix)) {
            return store.list(prefix);
        }
        FolderIndex index = FolderIndex.readOrBegin(store, prefix);
        indexed.put(prefix, index.names());
        if (!index.whole()) {
            List<Entry> entries = store.list(prefix);
            index.complete(entries.stream()
                    .map(entry -> entry.name().substring(prefix.length()))
                    .toList());
            return entries;
        }
        List<Entry> entries = readAll(prefix, index.names());
        if (entries.size() < index.names().size()) {
            index.keepOnly(entries.stream()
                    .map(entry -> entry.name().substring(prefix.length()))
                    .toList());
        }
        return entries;
    }

    @Override
    public Page page(String folder, String cursor, int most) throws IOException {
        return store.page(folder, cursor, most);
    }

    @Override
    public void scan(String folder, int lot, Visitor visitor) throws IOException {
        store.scan(folder, lot, visitor);
    }

    /** It always rewrites the index, or a listing that has just missed the record could take its name out again. */
    @Override
    public Optional<String> create(String name, Map<String, String> metadata, byte[] body) throws IOException {
        Optional<String> version = store.create(name, metadata, body);
        // Also if it was there: an earlier try may have got no further.
        indexedIfPresent(name, Optional.of(name), true);
        return version;
    }

    @Override
    public Optional<String> update(String name, Map<String, String> metadata, String version) throws IOException {
        return indexedIfPresent(name, store.update(name, metadata, version), false);
    }

    @Override
    public boolean delete(String name, String version) throws IOException {
        return store.delete(name, version);
    }

    @Override
    public List<String> advice() throws IOException {
        return store.advice();
    }

    @Override
    public String toString() {
        return store.toString();
    }

    private <T> Optional<T> indexedIfPresent(String name, Optional<T> result, boolean always) throws IOException {
        String folder = name.substring(0, name.lastIndexOf('/') + 1);
        String own = name.substring(folder.length());
        if (result.isPresent()
                && hasIndex(folder)
                && (always || !indexed.getOrDefault(folder, Set.of()).contains(own))) {
            indexed.put(folder, FolderIndex.add(store, folder, own, always));
        }
        return result;
    }

    private boolean hasIndex(String folder) {
        return keepsVersions.getAsBoolean() && BUSY_FOLDER.matcher(folder).matches();
    }

    private List<Entry> readAll(String folder, Set<String> names) throws IOException {
        List<Callable<Optional<Entry>>> gets = names.stream()
                .<Callable<Optional<Entry>>>map(name -> () -> store.get(folder + name))
                .toList();
        return Parallel.all(gets, reads).stream().flatMap(Optional::stream).toList();
    }
}
