package io.millrace.simulation.internal;

import io.millrace.api.Ordering;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Ownership;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Watches every call, output and write to the store, and notes each broken promise. */
public final class History {
    /** The checkpoint interval, and the time that outputs and the write itself take. */
    private static final Duration CHECKPOINT_LAG = Duration.ofSeconds(6);

    private static final String DESCRIPTIONS = "_millrace/functions/";

    record Running(Machine machine, List<SentEvent> events, Ordering ordering, Set<String> strands) {}

    /** What is known of one partition. */
    private static final class Track {
        final Map<Machine, Integer> claimOrder = new HashMap<>();
        Ownership ownership = Ownership.RELEASED;
        int claims;
        int fencedBy;

        @Nullable
        Checkpoint checkpoint;

        @Nullable
        Duration lastCall;
    }

    /** Whether SDK hosts share the group, beside which only the first promise holds. */
    boolean sdkHostsPresent;

    /** Whether anything but crashes may keep a checkpoint from being written in time. */
    public boolean checkpointsMayLag = true;

    /** Redriven letters are outside any order, and are behind the checkpoint. */
    public boolean redriving;

    public boolean lettersMayExpire;

    /** The functions whose dead letters are of other hubs. */
    final Set<String> unwatched = new HashSet<>();

    private final World world;
    private final SimulatedHub hub;
    private final GroupRecords ledger;
    private final Map<Integer, Track> tracks = new HashMap<>();
    private final List<Running> running = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();
    private final Map<String, List<Machine>> describers = new HashMap<>();
    private int outOfOrder;
    private int duplicates;
    private int moves;
    private int checkpointWrites;
    private int calls;
    private int mostConcurrent;
    private Duration longestPause = Duration.ZERO;

    History(World world, SimulatedHub hub, GroupRecords ledger) {
        this.world = world;
        this.hub = hub;
        this.ledger = ledger;
    }

    static boolean isCheckpoint(String name) {
        return name.contains("/checkpoint/");
    }

    public List<String> violations() {
        return violations;
    }

    public int duplicates() {
        return duplicates;
    }

    /** How often a partition was claimed. */
    public int moves() {
        return moves;
    }

    public int checkpointWrites() {
        return checkpointWrites;
    }

    public int calls() {
        return calls;
    }

    public int mostConcurrent() {
        return mostConcurrent;
    }

    /** The longest time from one call's start to the next in a partition. It is a pause only under a steady load. */
    public Duration longestPause() {
        return longestPause;
    }

    Running callStarted(Machine machine, List<SentEvent> events, Ordering ordering) {
        Running call = new Running(
                machine,
                events,
                ordering,
                events.stream().map(event -> strand(event, ordering)).collect(Collectors.toSet()));
        Track track = track(events.getFirst().partition);
        check(
                sdkHostsPresent || track.ownership.owner().startsWith(Ownership.OUR_PREFIX + machine.name + "-"),
                () -> machine.name + " started a call in a partition of " + track.ownership.owner());
        if (!sdkHostsPresent && !redriving) {
            check(
                    running.stream().noneMatch(other -> overlaps(other, call)),
                    () -> "Promise 2: a call of " + events + " overlaps another");
            for (SentEvent event : events) {
                checkRepeat(event, track);
                SentEvent before = predecessor(event, ordering);
                check(
                        before == null || events.contains(before) || before.mayBePassed(),
                        () -> "Promise 5: " + event + " was called before " + before + " was done");
            }
        }
        if (track.lastCall != null) {
            longestPause = Collections.max(List.of(longestPause, world.elapsed().minus(track.lastCall)));
        }
        track.lastCall = world.elapsed();
        calls++;
        running.removeIf(other -> other.machine().isDead());
        running.add(call);
        mostConcurrent = Math.max(mostConcurrent, running.size());
        return call;
    }

    void callEnded(Running call, List<SentEvent> succeeded, boolean emits) {
        running.remove(call);
        for (SentEvent event : call.events()) {
            if (!succeeded.contains(event)) {
                event.failures++;
                continue;
            }
            checkOrder(event, call);
            duplicates += event.successes++ > 0 ? 1 : 0;
            event.outputWritten |= !emits;
            event.lastHandledBy = call.machine();
            event.lastHandledAt = world.elapsed();
        }
    }

    void outputWritten(SentEvent event, Ordering ordering) {
        SentEvent before = ordering == Ordering.NONE || sdkHostsPresent || redriving ? null : event.previousOfKey;
        check(
                before == null || before.finished() || before.failures > 0 || before.expired,
                () -> "Promise 5: the output of " + event + " overtook that of " + before);
        event.outputWritten = true;
    }

    void written(Machine machine, String name) throws IOException {
        String last = name.substring(name.lastIndexOf('/') + 1);
        if (name.startsWith(DESCRIPTIONS)) {
            describers.computeIfAbsent(name, unused -> new ArrayList<>()).add(machine);
        } else if (!name.startsWith(ledger.group().path()) && !isLetter(name)) {
            return;
        } else if (isCheckpoint(name)) {
            checkpointed(
                    machine,
                    Integer.parseInt(last),
                    ledger.checkpoint(last).orElseThrow().value());
        } else if (name.contains("/ownership/")) {
            claimed(
                    machine,
                    track(Integer.parseInt(last)),
                    ledger.ownership(last).orElseThrow().value());
        } else if (isLetter(name)) {
            eventOfLetter(name).deadLetter = true;
        }
    }

    void deleted(String name) {
        if (name.startsWith(DESCRIPTIONS)) {
            check(
                    describers.getOrDefault(name, List.of()).stream()
                            .allMatch(machine -> machine.isDead() || machine.troubled || machine.stopping),
                    () -> "The description " + name + " was removed while a host runs that function");
        } else if (isLetter(name)) {
            SentEvent event = eventOfLetter(name);
            event.deadLetter = false;
            // A letter is renewed by a deletion and a write.
            world.after(
                    Duration.ZERO,
                    () -> check(
                            lettersMayExpire || event.deadLetter || event.everSucceeded || event.failures == 0,
                            () -> "Promise 1: the letter of " + event + " was removed, though it never succeeded"));
        }
    }

    /** How many events succeeded after a later one of their order had. */
    public int outOfOrder() {
        return outOfOrder;
    }

    Optional<Checkpoint> checkpoint(int partition) {
        return Optional.ofNullable(track(partition).checkpoint);
    }

    Ownership ownership(int partition) {
        return track(partition).ownership;
    }

    private boolean isLetter(String name) {
        return name.contains("/dead-letters/") && !unwatched.contains(name.split("/", -1)[3]);
    }

    private SentEvent eventOfLetter(String name) {
        String[] id = name.substring(name.lastIndexOf('/') + 1).split("-", -1);
        return hub.find(id[0], Long.parseLong(id[2]), Instant.ofEpochMilli(Long.parseLong(id[1])));
    }

    /** After a crash, a successor goes through the later event again too. */
    private void checkOrder(SentEvent event, Running call) {
        event.everSucceeded = true;
        if (sdkHostsPresent || redriving) {
            return;
        }
        // A successor passes an event that has expired, and a host that stood still may yet end its call.
        boolean outlastedItsLease = event.expired && call.machine().stalled;
        if (event.overtakenOn != null && !event.overtakenOn.troubled && !outlastedItsLease) {
            outOfOrder++;
            check(false, () -> "Promise 5: " + event + " succeeded after a later event of its order had");
        }
        for (SentEvent before = predecessor(event, call.ordering());
                before != null && before.successes == 0 && before.overtakenOn == null;
                before = predecessor(before, call.ordering())) {
            before.overtakenOn = call.machine();
        }
    }

    /** Whether every event that can still be read is finished and checkpointed. */
    boolean caughtUp() {
        return IntStream.range(0, hub.partitions()).allMatch(partition -> {
            Checkpoint checkpoint = track(partition).checkpoint;
            return checkpoint != null
                    && logOf(checkpoint).equals(hub.createdAt())
                    && checkpoint.sequenceNumber() == hub.lastNumber(partition);
        });
    }

    private void claimed(Machine machine, Track track, Ownership ownership) {
        if (!ownership.tenure().isEmpty() && !ownership.equals(track.ownership)) {
            moves++;
            track.claimOrder.put(machine, ++track.claims);
        }
        track.ownership = ownership;
    }

    private void checkpointed(Machine machine, int partition, Checkpoint now) {
        Track track = track(partition);
        Checkpoint old = track.checkpoint;
        track.checkpoint = now;
        if (now.lineage().hubCreatedAt().isEmpty()) {
            return;
        }
        checkpointWrites++;
        int order = track.claimOrder.getOrDefault(machine, 0);
        check(
                order >= track.fencedBy,
                () -> "Promise 4: " + machine.name + " wrote a checkpoint of partition " + partition
                        + " after a successor had fenced");
        check(
                old == null || !old.isAheadOf(now),
                () -> "Promise 4: the checkpoint of partition " + partition + " moved back from " + old + " to " + now);
        track.fencedBy = Math.max(track.fencedBy, order);

        boolean rewound = old != null
                && now.lineage().generation() > old.lineage().generation()
                && now.lineage().newLogs() == old.lineage().newLogs();
        boolean continues =
                old != null && now.lineage().generation() == old.lineage().generation();
        long expired = 0;
        for (SentEvent event : hub.sent(logOf(now), partition, continues && old != null ? old.sequenceNumber() : -1)) {
            if (rewound) {
                event.excused = covers(now, event);
                event.overtakenOn = null;
                event.successes = event.excused ? event.successes : 0;
            } else if (covers(now, event) && !event.finished()) {
                check(event.expired, () -> "Promise 1: a checkpoint passed " + event + ", which is not finished");
                expired++;
            } else if (event.sequenceNumber
                    > now.sequenceNumber() + now.beyond().length()) {
                break;
            }
        }
        long reported =
                old == null ? 0 : now.lineage().expired() - old.lineage().expired();
        check(
                !continues || sdkHostsPresent || reported >= expired,
                () -> "Promise 1: a checkpoint of partition " + partition
                        + " passed expired events without counting them");
    }

    private void checkRepeat(SentEvent event, Track track) {
        check(
                track.checkpoint == null || !covers(track.checkpoint, event),
                () -> "Promise 3: " + event + " was called although it is checkpointed");
        Machine earlier = event.lastHandledBy;
        if (event.successes > 0 && earlier != null) {
            check(
                    earlier.troubled,
                    () -> "Promise 2: " + event + " was repeated, though nothing unplanned happened to "
                            + earlier.name);
            check(
                    checkpointsMayLag
                            || earlier.diedAt.minus(event.lastHandledAt).compareTo(CHECKPOINT_LAG) <= 0,
                    () -> "Promise 3: " + event + " was repeated, though it finished long before the crash");
        }
    }

    private boolean covers(Checkpoint checkpoint, SentEvent event) {
        long ahead = event.sequenceNumber - checkpoint.sequenceNumber();
        return logOf(checkpoint).equals(event.log)
                && (ahead <= 0 || checkpoint.beyond().get((int) ahead - 1));
    }

    private Instant logOf(Checkpoint checkpoint) {
        return checkpoint.lineage().hubCreatedAt().orElse(hub.createdAt());
    }

    private static boolean overlaps(Running earlier, Running later) {
        return !earlier.machine().isDead()
                && !earlier.machine().stalled
                && !Collections.disjoint(earlier.strands(), later.strands());
    }

    private static String strand(SentEvent event, Ordering ordering) {
        return event.partition + "/"
                + switch (ordering) {
                    case PARTITION -> "";
                    case KEY -> event.key;
                    case NONE -> event.log + "/" + event.sequenceNumber;
                };
    }

    private static @Nullable SentEvent predecessor(SentEvent event, Ordering ordering) {
        return switch (ordering) {
            case PARTITION -> event.previous;
            case KEY -> event.previousOfKey;
            case NONE -> null;
        };
    }

    private Track track(int partition) {
        return tracks.computeIfAbsent(partition, unused -> new Track());
    }

    void check(boolean holds, Supplier<String> violation) {
        if (!holds) {
            violations.add("At " + world.elapsed().toMillis() + " ms: " + violation.get());
        }
    }
}
