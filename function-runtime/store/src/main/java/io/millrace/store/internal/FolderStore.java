package io.millrace.store.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.store.Entry;
import io.millrace.store.Metadata;
import io.millrace.store.Store;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A store in a local folder, shared by the processes of one machine.
 *
 * <p>It takes no locks, because a process that froze while holding one would stop all the others. Each version of a
 * record is a file, {@code NAME@VERSION}, that never changes. The folder {@code NAME@head} holds one empty file, named
 * for the current version. Renaming that file is the conditional write: it fails if another writer moved it first.
 */
public final class FolderStore implements Store {
    private static final String HEAD = "@head";

    private final Path root;

    public FolderStore(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    @Override
    public Optional<Entry> get(String name) throws IOException {
        return read(name, VersionFile::entry);
    }

    @Override
    public Optional<byte[]> body(String name) throws IOException {
        return read(name, VersionFile::body);
    }

    @Override
    public List<Entry> list(String prefix) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (String child : children(path(prefix))) {
            if (child.endsWith(HEAD)) {
                get(prefix + unescape(child.substring(0, child.length() - HEAD.length())))
                        .ifPresent(entries::add);
            } else if (!child.contains("@")) {
                entries.addAll(list(prefix + unescape(child) + "/"));
            }
        }
        entries.sort(Comparator.comparing(Entry::name));
        return entries;
    }

    /** A directory has no order, so each page looks at all of its names, and keeps only the least. */
    @Override
    public Page page(String folder, String cursor, int most) throws IOException {
        NavigableSet<String> least = new TreeSet<>();
        try (Stream<String> names = recordsIn(folder)) {
            names.filter(name -> name.compareTo(cursor) > 0).forEach(name -> {
                if (least.add(name) && least.size() > most) {
                    least.pollLast();
                }
            });
        }
        return new Page(getAll(least), least.size() < most ? Optional.empty() : Optional.of(least.last()));
    }

    @Override
    public void scan(String folder, int lot, Visitor visitor) throws IOException {
        try (Stream<String> records = recordsIn(folder)) {
            Iterator<String> names = records.iterator();
            NavigableSet<String> some = new TreeSet<>();
            while (names.hasNext()) {
                some.add(names.next());
                if (some.size() == lot || !names.hasNext()) {
                    if (!visitor.visit(getAll(some))) {
                        return;
                    }
                    some.clear();
                }
            }
        }
    }

    @Override
    public Optional<String> create(String name, Map<String, String> metadata, byte[] body) throws IOException {
        Metadata.check(metadata);
        VersionFile first = newVersion(name);
        Path draft = Files.createDirectories(Path.of(first.path() + ".draft"));
        first.write(metadata, body);
        Files.createFile(draft.resolve(first.version()));
        try {
            // A folder can be renamed over an empty one, but not over one that names a version.
            Files.move(draft, head(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (FileSystemException refused) {
            Files.delete(draft.resolve(first.version()));
            Files.delete(draft);
            Files.delete(first.path());
            if (Files.isDirectory(head(name))) {
                return Optional.empty();
            }
            throw refused;
        }
        sync(requireNonNull(draft.getParent()));
        return Optional.of(first.version());
    }

    @Override
    public Optional<String> update(String name, Map<String, String> metadata, String version) throws IOException {
        Metadata.check(metadata);
        return replace(name, version, current -> {
            VersionFile next = newVersion(name);
            next.write(metadata, current.body());
            try {
                Files.move(pointer(current), pointer(next), StandardCopyOption.ATOMIC_MOVE);
            } catch (NoSuchFileException overtaken) {
                Files.delete(next.path());
                throw overtaken;
            }
            sync(head(name));
            return next.version();
        });
    }

    @Override
    public boolean delete(String name, String version) throws IOException {
        return replace(name, version, current -> {
                    Files.delete(pointer(current));
                    return removeHeadIfEmpty(name);
                })
                .isPresent();
    }

    @Override
    public String toString() {
        return "the folder " + root;
    }

    @SuppressWarnings("StreamResourceLeak")
    private Stream<String> recordsIn(String folder) throws IOException {
        try {
            return Files.list(path(folder))
                    .map(child -> child.getFileName().toString())
                    .filter(child -> child.endsWith(HEAD))
                    .map(child -> folder + unescape(child.substring(0, child.length() - HEAD.length())));
        } catch (NoSuchFileException absent) {
            return Stream.empty();
        }
    }

    private List<Entry> getAll(Collection<String> names) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (String name : names) {
            get(name).ifPresent(entries::add);
        }
        return entries;
    }

    /** Works on a version, and throws {@link NoSuchFileException} if that is no longer the current one. */
    private interface Step<T> {
        T apply(VersionFile current) throws IOException;
    }

    private <T> Optional<T> replace(String name, String condition, Step<T> step) throws IOException {
        Step<Optional<T>> ifMatching = current -> {
            if (!current.entry().matches(condition)) {
                return Optional.empty();
            }
            T result = step.apply(current);
            Files.deleteIfExists(current.path());
            return Optional.of(result);
        };
        return read(name, ifMatching).flatMap(result -> result);
    }

    private <T> Optional<T> read(String name, Step<T> step) throws IOException {
        String missed = "";
        while (true) {
            List<String> pointers = children(head(name));
            if (pointers.isEmpty()) {
                // A listing can miss a file while it is renamed; only an empty folder can be removed.
                if (removeHeadIfEmpty(name)) {
                    return Optional.empty();
                }
                continue;
            }
            String version = pointers.getFirst();
            try {
                return Optional.of(step.apply(versionFile(name, version)));
            } catch (NoSuchFileException overtaken) {
                if (version.equals(missed)) {
                    throw new IOException("A record's file is missing: " + overtaken.getFile(), overtaken);
                }
                missed = version;
            }
        }
    }

    private boolean removeHeadIfEmpty(String name) throws IOException {
        try {
            Files.deleteIfExists(head(name));
            return true;
        } catch (DirectoryNotEmptyException inUse) {
            return false;
        }
    }

    private VersionFile newVersion(String name) {
        return versionFile(name, UUID.randomUUID().toString());
    }

    private VersionFile versionFile(String name, String version) {
        return new VersionFile(name, version, Path.of(path(name) + "@" + version));
    }

    private Path pointer(VersionFile file) {
        return head(file.name()).resolve(file.version());
    }

    private Path head(String name) {
        return Path.of(path(name) + HEAD);
    }

    private Path path(String name) {
        return root.resolve(
                Arrays.stream(name.split("/")).map(FolderStore::escape).collect(joining("/")));
    }

    /** No name can leave the folder, as neither an empty part nor one that starts with a dot survives. */
    private static String escape(String part) {
        String escaped = URLEncoder.encode(part, UTF_8).replace("%24", "$");
        return escaped.isEmpty() ? "%" : escaped.startsWith(".") ? "%2E" + escaped.substring(1) : escaped;
    }

    private static String unescape(String part) {
        return part.equals("%") ? "" : URLDecoder.decode(part, UTF_8);
    }

    /** Leaves out hidden files, which a file manager may drop here and which no escaped name looks like. */
    private static List<String> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.map(child -> child.getFileName().toString())
                    .filter(child -> !child.startsWith("."))
                    .toList();
        } catch (NoSuchFileException absent) {
            return List.of();
        }
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        } catch (NoSuchFileException deletedSince) {
            // The write happened, and a later delete has made its durability moot.
        }
    }
}
