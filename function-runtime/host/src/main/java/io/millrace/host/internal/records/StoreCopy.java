package io.millrace.host.internal.records;

import io.millrace.store.Entry;
import io.millrace.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Copies the records of all of a store's apps to another. Its methods block. */
public record StoreCopy(Store from, Store to) {
    private static final String READERS = Records.ROOT + "readers/";
    private static final Pattern MEMBER = Pattern.compile(Records.ROOT + "live/[^/]+/(member|page)\\..*");
    /** What matters only to running instances, or only to one kind of store. */
    private static final Pattern LEFT_BEHIND = Pattern.compile(MEMBER + "|" + Records.ROOT + "(clock|index/.*)");

    /** They stay the same from one call to the next only if no instance is running. */
    public List<Entry> members() throws IOException {
        return from.list(Records.ROOT + "live/").stream()
                .filter(entry -> MEMBER.matcher(entry.name()).matches())
                .toList();
    }

    /** All that is to be copied. Checkpoints of groups that no function reads are someone else's. */
    public List<Entry> records() throws IOException {
        return recordsOf(from);
    }

    /** Writes nothing if the target has records that are not copies. So a copy that broke off can be run again. */
    public void copy(List<Entry> records) throws IOException {
        Map<String, Map<String, String>> missing = new TreeMap<>();
        records.forEach(entry -> missing.put(entry.name(), entry.metadata()));
        for (Entry present : recordsOf(to)) {
            if (!present.metadata().equals(missing.remove(present.name()))) {
                throw inUse(present.name());
            }
        }
        for (var record : missing.entrySet()) {
            byte[] body = from.body(record.getKey()).orElseThrow(StoreCopy::changed);
            if (to.create(record.getKey(), record.getValue(), body).isEmpty()) {
                throw inUse(record.getKey());
            }
        }
        if (!records().equals(records)) {
            throw changed();
        }
    }

    private static List<Entry> recordsOf(Store store) throws IOException {
        List<Entry> all = new ArrayList<>(store.list(Records.ROOT));
        all.removeIf(entry -> LEFT_BEHIND.matcher(entry.name()).matches());
        for (Entry entry : List.copyOf(all)) {
            if (entry.name().startsWith(READERS)) {
                all.addAll(store.list(entry.name().substring(READERS.length()) + "/checkpoint/"));
            }
        }
        return all;
    }

    private IOException inUse(String name) {
        return new IOException("The record %s in %s is no copy. Choose an empty container.".formatted(name, to));
    }

    private static IOException changed() {
        return new IOException(
                "The records changed while they were copied. Stop the apps and the scaler, and copy to an empty container.");
    }
}
