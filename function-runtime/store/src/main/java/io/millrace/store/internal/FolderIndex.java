package io.millrace.store.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.store.Entry;
import io.millrace.store.Metadata;
import io.millrace.store.Store;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The record with a folder's names, as it was read. It may have names that are gone, but once it is whole it lacks none.
 *
 * @param attempt empty once it is whole. Until then writers add their names while a listing finds the others, and this
 *     changes if their names had to be dropped for lack of room
 */
record FolderIndex(Store store, String folder, SortedSet<String> names, String attempt, String version) {
    private static final String FORMAT = "1";
    private static final int ROOM = Metadata.MAX_BYTES - 100;

    static FolderIndex readOrBegin(Store store, String folder) throws IOException {
        while (true) {
            Optional<Entry> found = store.get(recordOf(folder));
            if (found.isPresent()) {
                return of(store, folder, found.get());
            }
            store.create(recordOf(folder), metadata(Set.of(), newAttempt()), new byte[0]);
        }
    }

    /** Returns the names that need not be added again. */
    static Set<String> add(Store store, String folder, String name, boolean rewrite) throws IOException {
        while (true) {
            FolderIndex index = readOrBegin(store, folder);
            SortedSet<String> more = new TreeSet<>(index.names);
            if ((!more.add(name) && !rewrite)
                    || (fits(more) ? index.write(more, index.attempt) : index.write(Set.of(), newAttempt()))) {
                return more;
            }
        }
    }

    boolean whole() {
        return attempt.isEmpty();
    }

    /** Takes what a listing found that began after this was read. If another writer is in the way, the next listing tries. */
    void complete(Collection<String> listed) throws IOException {
        FolderIndex latest = readOrBegin(store, folder);
        SortedSet<String> all = new TreeSet<>(latest.names);
        all.addAll(listed);
        if (latest.attempt.equals(attempt) && fits(all)) {
            latest.write(all, "");
        }
    }

    void keepOnly(Collection<String> present) throws IOException {
        write(present, attempt);
    }

    private boolean write(Collection<String> other, String otherAttempt) throws IOException {
        return store.update(recordOf(folder), metadata(other, otherAttempt), version)
                .isPresent();
    }

    private static FolderIndex of(Store store, String folder, Entry entry) throws IOException {
        if (!FORMAT.equals(entry.metadata().get("format"))) {
            throw new IOException("The record " + entry.name() + " is not in format " + FORMAT
                    + ". If a later version of Millrace wrote it, use that version.");
        }
        SortedSet<String> names = Stream.of(
                        entry.metadata().getOrDefault("names", "").split(","))
                .filter(name -> !name.isEmpty())
                .map(name -> URLDecoder.decode(name, UTF_8))
                .collect(Collectors.toCollection(TreeSet::new));
        return new FolderIndex(store, folder, names, entry.metadata().getOrDefault("attempt", ""), entry.version());
    }

    private static Map<String, String> metadata(Collection<String> names, String attempt) {
        return Map.of("format", FORMAT, "names", text(names), "attempt", attempt);
    }

    private static boolean fits(Collection<String> names) {
        return text(names).length() <= ROOM;
    }

    private static String text(Collection<String> names) {
        return names.stream().map(name -> URLEncoder.encode(name, UTF_8)).collect(joining(","));
    }

    private static String recordOf(String folder) {
        return "_millrace/index/" + folder + "names";
    }

    private static String newAttempt() {
        return UUID.randomUUID().toString();
    }
}
