package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;

import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.LaneRunner;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.lane.LaneCall;
import io.millrace.engine.internal.lane.Ledger;
import io.millrace.engine.internal.output.Parcel;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.state.internal.keys.Arrival;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.keys.Cut;
import io.millrace.state.internal.keys.DiskCache;
import io.millrace.state.internal.keys.FiringLetters;
import io.millrace.state.internal.keys.Keys;
import io.millrace.state.internal.keys.Placement;
import io.millrace.state.internal.keys.Step;
import io.millrace.state.internal.keys.Steps;
import io.millrace.state.internal.values.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a partition's calls have done since the last commit. Use it under its lane's monitor. */
final class PartitionLedger implements Ledger {
    /**
     * One moment of the partition.
     *
     * @param last for each log, its newest event in the lane, or null
     * @param through no later output has an earlier origin
     * @param time the partition's, in Unix milliseconds
     */
    record Moment(
            List<Arrival> unfinished,
            List<@Nullable Incoming> last,
            long time,
            long through,
            Commit.Letters letters,
            List<Outgoing.Output> outputs,
            @Nullable Cut state,
            Commit.@Nullable Counted receipts,
            HeadSummary summary) {}

    private final Claim claim;
    private final Outgoing outgoing;
    private final @Nullable Keys keys;
    private final @Nullable Receipts receipts;
    private final Placement placement;
    private final PendingLetters letters;
    private Runnable urgent = () -> {};
    private boolean askedForCommit;
    private final List<@Nullable Incoming> last;
    private long time = Long.MIN_VALUE;

    PartitionLedger(Loaded loaded) {
        this.claim = loaded.claim();
        this.outgoing = loaded.outgoing();
        this.keys = loaded.keys();
        this.receipts = loaded.receipts();
        this.placement = loaded.placement();
        this.last = new ArrayList<@Nullable Incoming>(
                Collections.nCopies(1 + loaded.start().joined().size(), null));
        this.letters = new PendingLetters(claim, loaded.start(), outgoing);
        List<Receipt> inherited = receipts == null ? List.of() : receipts.inherited;
        // All are read first, so that nothing is charged if one cannot be.
        List<List<Parcel<?>>> outputs =
                inherited.stream().map(outgoing::outputsOf).toList();
        for (int i = 0; i < inherited.size(); i++) {
            outgoing.add(outputs.get(i), inherited.get(i).origin());
            inherited.get(i).letters().forEach(letters::remove);
        }
    }

    static Problem.Refusal hasNoState() {
        return new Problem.Refusal("It is a timer or a window, and this build of the function has no state.");
    }

    /** {@code action} runs on the loop when so much has been done that the next commit should not wait. */
    void whenUrgent(Runnable action) {
        urgent = action;
    }

    Optional<Keys> keys() {
        return Optional.ofNullable(keys);
    }

    PendingLetters letters() {
        return letters;
    }

    /** The end of the finished prefix of one log. */
    Checkpoint prefix(Input input, Stream<Incoming> inLane) {
        Optional<Arrival> first = inLane.map(Arrival.class::cast)
                .filter(open -> !(open instanceof Step) && open.from().index() == input.source.index())
                .findFirst();
        return input.prefix(first.orElse(null), last.get(input.source.index()));
    }

    /** A log has been replaced. */
    boolean forget(int input) {
        return last.set(input, null) != null;
    }

    /** For what must happen under the lane's monitor but is not the ledger's, such as a change to the keys' cache. */
    static DiskCache.Exclusive under(LaneRunner lane) {
        return action -> lane.exclusively(unfinished -> {
            action.run();
            return true;
        });
    }

    long time() {
        return time;
    }

    void timeIs(long hubTime) {
        time = Math.max(time, hubTime);
        if (keys != null) {
            keys.timeIs(time);
        }
    }

    /** Takes all that has been done, which must then be committed. */
    Moment cut(Stream<Incoming> inLane) {
        List<Arrival> unfinished = new ArrayList<>();
        long firstInLane = Value.NEVER;
        long through = Math.min(time, keys == null ? Value.NEVER : keys.firstStep() - 1);
        for (Arrival open : inLane.map(Arrival.class::cast).toList()) {
            through = Math.min(through, open.origin());
            if (open instanceof Step) {
                firstInLane = Math.min(firstInLane, open.hubTime());
            } else {
                unfinished.add(open);
            }
        }
        askedForCommit = false;
        Commit.Letters standing = letters.cut();
        return new Moment(
                unfinished,
                new ArrayList<>(last),
                time,
                through,
                standing,
                outgoing.cut(),
                keys == null || !keys.hasChanged() ? null : keys.cut(),
                receipts == null ? null : receipts.cut(),
                summary(firstInLane));
    }

    /** Without what only a commit knows. {@code firstInLane} is when the first of the lane's steps was due. */
    HeadSummary summary(long firstInLane) {
        if (keys == null) {
            return HeadSummary.of(Commit.Mode.OUTPUTS);
        }
        long wakeAt = Math.min(firstInLane, keys.firstStep());
        return new HeadSummary(
                Commit.Mode.STATE,
                wakeAt == Value.NEVER ? null : wakeAt,
                false,
                keys.totals().keys(),
                keys.weight(),
                0,
                null,
                Map.of());
    }

    @Override
    public Handler around(Handler function) {
        return keys != null
                ? new Steps(keys, placement, function)
                : receipts != null ? receipts.around(function, letters::mayHave) : function;
    }

    @Override
    public void added(List<? extends Incoming> events) {
        for (int i = last.size() == 1 ? events.size() - 1 : 0; i < events.size(); i++) {
            Arrival event = (Arrival) events.get(i);
            last.set(event.from().index(), event.source());
        }
        timeIs(((Arrival) events.getLast()).now());
    }

    @Override
    public void succeeded(LaneCall call) {
        if (keys != null && call.attachment() instanceof Change change) {
            keys.apply(change);
        }
        if (receipts != null) {
            receipts.succeeded(call);
        }
        if (!call.outputs().isEmpty()) {
            outgoing.add(call.outputs(), ((Arrival) call.events().getLast()).origin());
        }
        letters.succeeded(call);
        askForCommitIfUrgent();
    }

    @Override
    public void deadLetter(Incoming event, Throwable cause, int failures, boolean onTrial) {
        try {
            (event instanceof Step step
                            ? FiringLetters.giveUp(requireNonNull(keys), step, onTrial)
                            : Optional.of(event))
                    .ifPresent(kept -> letters.add(kept, ((Arrival) event).from(), cause, failures, onTrial));
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
        askForCommitIfUrgent();
    }

    @Override
    public boolean backedUp() {
        return outgoing.isFull()
                || (receipts != null && !receipts.mayBeWritten())
                || (keys != null && (keys.pressure() >= 2 || (keys.hasChanged() && keys.isOverfull())));
    }

    @Override
    public @Nullable Tick nextTick() {
        return keys == null ? null : keys.nextTick();
    }

    private void askForCommitIfUrgent() {
        if (!askedForCommit
                && (outgoing.isWorthACommit() || (keys != null && (keys.pressure() >= 1 || keys.isOverfull())))) {
            askedForCommit = true;
            claim.loop().execute(urgent);
        }
    }
}
