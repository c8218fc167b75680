package io.millrace.host.internal.records;

import io.millrace.state.internal.cells.Segments;
import io.millrace.store.Entry;
import io.millrace.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One partition's head, its snapshots and its segments, which share a folder. */
public record HeadRecords(Store store, Group group, String partition) {
    private static final String HEAD = "head";
    private static final Pattern SNAPSHOT = Pattern.compile("snapshot-(\\d{1,18})");
    private static final Pattern PART = Pattern.compile("((\\d{1,18})-(\\d{1,18}))\\.\\d+");

    /** One file of a segment, which is the {@code number}th that the owner of an epoch began. */
    public record File(String name, String segment, long epoch, long number) {}

    /** What one listing finds. */
    public record Folder(Map<Long, Head> snapshots, List<File> files) {}

    public static String segmentName(long epoch, long number) {
        return epoch + "-" + number;
    }

    public String headName() {
        return folder() + HEAD;
    }

    public Optional<Stored<Head>> head() throws IOException {
        return Records.get(store, headName(), Head.class);
    }

    /** A null version means that it must not exist yet. */
    public Optional<String> putHead(Head head, @Nullable String version) throws IOException {
        return Records.put(store, headName(), Records.metadata(head), version);
    }

    public Segments segments() {
        return new Segments(store, folder());
    }

    /** A commit has only one content, so a snapshot that exists already is as good. */
    public void keepSnapshot(Head head) throws IOException {
        Records.put(store, snapshotName(head.commit()), Records.metadata(head), null);
    }

    public void removeSnapshot(long commit) throws IOException {
        store.delete(snapshotName(commit), Entry.ANY_VERSION);
    }

    public void remove(File file) throws IOException {
        store.delete(file.name(), Entry.ANY_VERSION);
    }

    public Folder list() throws IOException {
        Folder found = new Folder(new TreeMap<>(), new ArrayList<>());
        for (Entry entry : store.list(folder())) {
            Matcher snapshot = SNAPSHOT.matcher(Records.lastPart(entry));
            Matcher part = PART.matcher(Records.lastPart(entry));
            if (snapshot.matches()) {
                found.snapshots().put(Long.parseLong(snapshot.group(1)), Records.read(entry, Head.class));
            } else if (part.matches()) {
                found.files()
                        .add(new File(
                                entry.name(),
                                part.group(1),
                                Long.parseLong(part.group(2)),
                                Long.parseLong(part.group(3))));
            }
        }
        return found;
    }

    private String snapshotName(long commit) {
        return folder() + "snapshot-" + commit;
    }

    private String folder() {
        return Records.ROOT + "state/" + group.path() + "/" + Records.part(partition) + "/";
    }
}
