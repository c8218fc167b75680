package io.millrace.host.internal.records;

import io.millrace.state.internal.values.StateType;
import io.millrace.store.Entry;
import io.millrace.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of a consumer group's state as a whole. */
public record StateRecords(Store store, Group group) {
    public List<StateName> names() throws IOException {
        List<StateName> names = new ArrayList<>();
        for (Entry entry : store.list(namesFolder())) {
            names.add(Records.read(entry, StateName.class));
        }
        return names;
    }

    /** The first sample of a name and version stays. */
    public void add(StateName name, StateType.Sample sample) throws IOException {
        store.create(nameOf(name), Records.metadata(name), Records.toBytes(sample));
    }

    public Optional<StateType.Sample> sample(StateName name) throws IOException {
        Optional<byte[]> body = store.body(nameOf(name));
        return body.isEmpty()
                ? Optional.empty()
                : Optional.of(Records.read(nameOf(name), body.get(), StateType.Sample.class));
    }

    public void remove(StateName name) throws IOException {
        store.delete(nameOf(name), Entry.ANY_VERSION);
    }

    public Optional<Stored<Keying>> keying() throws IOException {
        return Records.get(store, keyingName(), Keying.class);
    }

    /** A null version means that it must not exist yet. */
    public boolean putKeying(Keying keying, @Nullable String version) throws IOException {
        return Records.put(store, keyingName(), Records.metadata(keying), version)
                .isPresent();
    }

    /** For when no partition has state any more. */
    public void clear() throws IOException {
        for (StateName name : names()) {
            remove(name);
        }
        store.delete(keyingName(), Entry.ANY_VERSION);
    }

    /** The hash tells names apart that differ only in letter case. */
    private String nameOf(StateName name) {
        return "%s%s.%08x.%s"
                .formatted(
                        namesFolder(),
                        Records.part(name.name()),
                        name.name().hashCode(),
                        Integer.toString(name.version()));
    }

    private String namesFolder() {
        return Records.ROOT + "state-names/" + group.path() + "/";
    }

    private String keyingName() {
        return Records.ROOT + "keying/" + group.path();
    }
}
