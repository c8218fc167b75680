package io.millrace.host.internal.records;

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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of one app. */
public record AppRecords(Store store, String app) {
    public static final String CLOCK = Records.ROOT + "clock";

    private static final String FUNCTIONS = Records.ROOT + "functions/";
    private static final String MEMBER = "member.";
    private static final String PAGE = "page.";
    private static final String PAUSE = "pause.";

    private static final String REDRIVE = "redrive.";

    private static final String WEIGHTS = "weights.";
    private static final String SCALING = "scaling";

    /** Enough to roll back through. */
    private static final int PROVEN_BUILDS_KEPT = 20;

    private record Marker() {}

    /** Those that have handled an event, newest first. */
    private record Builds(List<String> proven) {}

    private record Weights(List<Integer> weights) {}

    /** The functions of every app in a store. */
    public static List<PublishedFunction> allFunctions(Store store) throws IOException {
        return functions(store, FUNCTIONS);
    }

    public List<PublishedFunction> functions() throws IOException {
        return functions(store, functionName(""));
    }

    public List<Stored<PublishedFunction>> storedFunctions() throws IOException {
        return stored(store, functionName(""));
    }

    /** It always writes, so that a host that is about to retire the earlier description finds it changed. */
    public void publish(PublishedFunction function) throws IOException {
        Records.overwrite(store, functionName(function.name()), Records.metadata(function));
    }

    /** Leaves alone what a host of another version has written. */
    public void publishIfMissing(PublishedFunction function) throws IOException {
        Records.change(
                store,
                functionName(function.name()),
                PublishedFunction.class,
                earlier -> earlier.filter(found -> !found.retired()).orElse(function));
    }

    /** Removes a description, unless it has changed since it was read. One with dead letters stays, as the way to them. */
    public void retire(Stored<PublishedFunction> function) throws IOException {
        String name = function.value().name();
        if (deadLetters(name).isEmpty()) {
            store.delete(functionName(name), function.version());
        } else if (!function.value().retired()) {
            store.update(functionName(name), Records.metadata(function.value().asRetired()), function.version());
        }
    }

    public boolean isProven(String function, String build) throws IOException {
        return Records.get(store, ofFunction("builds", function), Builds.class)
                .filter(builds -> builds.value().proven().contains(build))
                .isPresent();
    }

    public void prove(String function, String build) throws IOException {
        Records.change(
                store,
                ofFunction("builds", function),
                Builds.class,
                earlier -> new Builds(
                        Stream.concat(Stream.of(build), earlier.stream().flatMap(builds -> builds.proven().stream()))
                                .distinct()
                                .limit(PROVEN_BUILDS_KEPT)
                                .toList()));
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

                case WEIGHTS ->
                    live.weights().put(id, Records.read(entry, Weights.class).weights());
                case REDRIVE -> live.redrives().put(id, Stored.of(Records.read(entry, Redrive.class), entry));
                default -> {}
            }
        }
        return live;
    }

    /** Makes a member's record, with as much as fits in one; {@link #writeFurtherPages} adds the rest. */
    public boolean join(Member member) throws IOException {
        return store.create(
                        liveName(MEMBER + member.id()),
                        Records.metadata(MemberPage.split(member).getFirst()),
                        Records.NO_BODY)
                .isPresent();
    }

    /** Rewrites a member's record. False means that it is gone, because another host found the member dead. */
    public boolean heartbeat(Member member) throws IOException {
        return store.update(
                        liveName(MEMBER + member.id()),
                        Records.metadata(MemberPage.split(member).getFirst()),
                        Entry.ANY_VERSION)
                .isPresent();
    }

    /** Writes what did not fit in a member's own record. */
    public void writeFurtherPages(Member member) throws IOException {
        List<MemberPage> pages = MemberPage.split(member);
        for (int page = 1; page < pages.size(); page++) {
            Records.overwrite(store, liveName(PAGE + member.id() + "." + page), Records.metadata(pages.get(page)));
        }
    }

    public static boolean hasFurtherPages(Member member) {
        return member.partitions().size()
                                + member.troubles().size()
                                + member.duties().size()
                        > 1
                && MemberPage.split(member).size() > 1;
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

    /** For those who need nothing else of {@link #live}, whose listing costs far more. */
    public Optional<Stored<Scaling>> scaling() throws IOException {
        return Records.get(store, liveName(SCALING), Scaling.class);
    }

    public void putScaling(Scaling scaling) throws IOException {
        Records.overwrite(store, liveName(SCALING), Records.metadata(scaling));
    }

    /** In the order of the hub's partitions. Empty means that all weigh the same. */
    public void putWeights(String function, List<Integer> weights) throws IOException {
        Records.overwrite(store, liveName(WEIGHTS + function), Records.metadata(new Weights(weights)));
    }

    public Optional<Stored<TimerState>> timer(String function) throws IOException {
        return Records.get(store, ofFunction("timers", function), TimerState.class);
    }

    /** Gives the new version, or empty if the record no longer has the one given. Null means that there was no record. */
    public Optional<String> putTimer(String function, TimerState timer, @Nullable String version) throws IOException {
        return Records.put(store, ofFunction("timers", function), Records.metadata(timer), version);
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

    /** Removes a function's unfinished requests, and returns how many those were. */
    public int cancelRedrives(String function) throws IOException {
        int cancelled = 0;
        for (var request : live(Live.EMPTY).redrives().entrySet()) {
            if (!request.getValue().value().done()
                    && request.getValue().value().function().equals(function)) {
                removeRedrive(request.getKey());
                cancelled++;
            }
        }
        return cancelled;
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
                store, ofFunction("dead-letters", function) + "/", ofFunction("dead-letter-counts", function));
    }

    /** The name of one function's record of some kind. */
    public String ofFunction(String kind, String function) {
        return Records.ROOT + kind + "/" + Records.part(app) + "/" + Records.part(function);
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
        return stored(store, prefix).stream().map(Stored::value).toList();
    }

    private static List<Stored<PublishedFunction>> stored(Store store, String prefix) throws IOException {
        List<Stored<PublishedFunction>> functions = new ArrayList<>();
        for (Entry entry : store.list(prefix)) {
            functions.add(Stored.of(Records.read(entry, PublishedFunction.class), entry));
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
