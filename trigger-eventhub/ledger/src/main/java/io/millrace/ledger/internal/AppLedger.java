package io.millrace.ledger.internal;

import io.millrace.store.Entry;
import io.millrace.store.Store;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The records of one app. */
public record AppLedger(Store store, String app) {
    public static final String CLOCK = Records.ROOT + "clock";

    private static final String FUNCTIONS = Records.ROOT + "functions/";
    private static final String MEMBER = "member.";
    private static final String PAGE = "page.";
    private static final String PAUSE = "pause.";
    private static final String ALLOWANCE = "allowance.";
    private static final String REDRIVE = "redrive.";

    private static final String WEIGHTS = "weights.";
    private static final String SCALING = "scaling";

    private record Marker() {}

    private record Weights(List<Integer> weights) {}

    /** The functions of every app in a store. */
    public static List<PublishedFunction> allFunctions(Store store) throws IOException {
        return functions(store, FUNCTIONS);
    }

    public List<PublishedFunction> functions() throws IOException {
        return functions(store, functionName(""));
    }

    public void publish(PublishedFunction function) throws IOException {
        Records.overwrite(store, functionName(function.name()), Records.metadata(function));
    }

    public void unpublish(String function) throws IOException {
        store.delete(functionName(function), Entry.ANY_VERSION);
    }

    /** Lists members and commands. Members that are unchanged since an earlier listing are not parsed again. */
    public Live live(Live earlier) throws IOException {
        Map<String, Entry> entries = new LinkedHashMap<>();
        store.list(liveName("")).forEach(entry -> entries.put(Records.lastPart(entry), entry));
        Entry scaling = entries.get(SCALING);
        Live live = new Live(
                new TreeMap<>(),
                new TreeSet<>(),
                new TreeMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                scaling == null
                        ? Optional.empty()
                        : Optional.of(Stored.of(Records.read(scaling, Scaling.class), scaling)));
        for (var named : entries.entrySet()) {
            String kind = named.getKey().substring(0, named.getKey().indexOf('.') + 1);
            String id = named.getKey().substring(kind.length());
            Entry entry = named.getValue();
            switch (kind) {
                case MEMBER -> {
                    Stored<Member> known = earlier.members().get(id);
                    live.members()
                            .put(
                                    id,
                                    known != null && entry.matches(known.version())
                                            ? known
                                            : member(id, entry, entries));
                }
                case PAUSE -> live.paused().add(id);
                case ALLOWANCE -> live.allowances().put(id, entry.version());
                case WEIGHTS ->
                    live.weights().put(id, Records.read(entry, Weights.class).weights());
                case REDRIVE -> live.redrives().put(id, Stored.of(Records.read(entry, Redrive.class), entry));
                default -> {}
            }
        }
        return live;
    }

    /** Makes a member's record, with as much as fits in one; a {@link #heartbeat} adds the rest. */
    public boolean join(Member member) throws IOException {
        return store.create(
                        liveName(MEMBER + member.id()),
                        Records.metadata(MemberPage.split(member).getFirst()),
                        Records.NO_BODY)
                .isPresent();
    }

    /** Rewrites a member's record. False means that it is gone, because another host found the member dead. */
    public boolean heartbeat(Member member) throws IOException {
        List<MemberPage> pages = MemberPage.split(member);
        if (store.update(liveName(MEMBER + member.id()), Records.metadata(pages.getFirst()), Entry.ANY_VERSION)
                .isEmpty()) {
            return false;
        }
        for (int page = 1; page < pages.size(); page++) {
            Records.overwrite(store, liveName(PAGE + member.id() + "." + page), Records.metadata(pages.get(page)));
        }
        return true;
    }

    public boolean isMember(String id) throws IOException {
        return store.get(liveName(MEMBER + id)).isPresent();
    }

    /** Removes a member whose record has this version. From then on its heartbeats fail. */
    public boolean removeMember(String id, String version) throws IOException {
        boolean removed = store.delete(liveName(MEMBER + id), version);
        int page = 1;
        while (removed && store.delete(liveName(PAGE + id + "." + page), Entry.ANY_VERSION)) {
            page++;
        }
        return removed;
    }

    public void pause(String function) throws IOException {
        Records.overwrite(store, liveName(PAUSE + function), Records.metadata(new Marker()));
    }

    public void resume(String function) throws IOException {
        store.delete(liveName(PAUSE + function), Entry.ANY_VERSION);
    }

    /** Marks a function's outage allowance as spent, unless another host has done so since this version. */
    public Optional<String> spendAllowance(String function, @Nullable String version) throws IOException {
        return Records.put(store, liveName(ALLOWANCE + function), Records.metadata(new Marker()), version);
    }

    public void putScaling(Scaling scaling) throws IOException {
        Records.overwrite(store, liveName(SCALING), Records.metadata(scaling));
    }

    /** In the order of the hub's partitions. Empty means that all weigh the same. */
    public void putWeights(String function, List<Integer> weights) throws IOException {
        Records.overwrite(store, liveName(WEIGHTS + function), Records.metadata(new Weights(weights)));
    }

    public Optional<Stored<Redrive>> redrive(String id) throws IOException {
        return Records.get(store, liveName(REDRIVE + id), Redrive.class);
    }

    public Optional<String> putRedrive(String id, Redrive redrive, @Nullable String version) throws IOException {
        return Records.put(store, liveName(REDRIVE + id), Records.metadata(redrive), version);
    }

    public void removeRedrive(String id) throws IOException {
        store.delete(liveName(REDRIVE + id), Entry.ANY_VERSION);
    }

    /** Reads the store's clock, by writing a record. Members have no need to: their own record tells them. */
    public Instant storeTime() throws IOException {
        Records.overwrite(store, CLOCK, Records.metadata(new Marker()));
        return store.get(CLOCK)
                .orElseThrow(() -> new IOException(CLOCK + " vanished"))
                .modified();
    }

    public DeadLetters deadLetters(String function) {
        return new DeadLetters(
                store, Records.ROOT + "dead-letters/" + Records.part(app) + "/" + Records.part(function) + "/");
    }

    private static Stored<Member> member(String id, Entry first, Map<String, Entry> entries) throws IOException {
        List<MemberPage> pages = new ArrayList<>(List.of(Records.read(first, MemberPage.class)));
        // Pages are written in order, so none follows a missing one.
        for (int page = 1; page < pages.getFirst().pages(); page++) {
            Entry further = entries.get(PAGE + id + "." + page);
            if (further == null) {
                break;
            }
            pages.add(Records.read(further, MemberPage.class));
        }
        return Stored.of(MemberPage.join(id, pages), first);
    }

    private static List<PublishedFunction> functions(Store store, String prefix) throws IOException {
        List<PublishedFunction> functions = new ArrayList<>();
        for (Entry entry : store.list(prefix)) {
            functions.add(Records.read(entry, PublishedFunction.class));
        }
        return functions;
    }

    private String functionName(String function) {
        return FUNCTIONS + Records.part(app) + "/" + Records.part(function);
    }

    private String liveName(String name) {
        return Records.ROOT + "live/" + Records.part(app) + "/" + name;
    }
}
