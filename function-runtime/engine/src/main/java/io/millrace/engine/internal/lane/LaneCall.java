package io.millrace.engine.internal.lane;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Event;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.KeyCall;
import io.millrace.engine.internal.output.Parcel;
import io.millrace.spi.Sink;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A call as its lane and its worker see it. */
public final class LaneCall implements KeyCall {
    /** Replaced when it ends, if a step has stood in. */
    List<Task> tasks;

    /** Null unless it is for a step that stands in for its event. */
    @Nullable
    Incoming standIn;

    boolean ranNothing;
    boolean wasStale;

    /** As they were when it was taken. */
    List<Incoming> setAsideBefore = List.of();

    /** When the function's latest successful call began, as far as was known when this one was taken. */
    final long lastSuccessBefore;

    /** Those that it did not reject, once it has succeeded. */
    List<Task> handled = List.of();

    private final String functionName;
    private final BooleanSupplier laneIsStopping;
    private final int attempt;
    private final long backlog;
    private long startedAt;
    private long decoded;

    // A function may add to these from threads of its own.
    private List<Parcel<?>> outputs = List.of();
    private Map<Task, Throwable> rejections = Map.of();
    private @Nullable Object attachment;
    private long outputBytes;
    private @Nullable Object reply;
    private volatile boolean interrupted;
    private volatile boolean ended;
    private volatile boolean tookEffect;

    LaneCall(
            String functionName,
            List<Task> tasks,
            long lastInPartition,
            BooleanSupplier laneIsStopping,
            long lastSuccessBefore,
            long now) {
        this.functionName = functionName;
        this.tasks = tasks;
        this.laneIsStopping = laneIsStopping;
        this.lastSuccessBefore = lastSuccessBefore;
        this.attempt = tasks.getFirst().result == null
                ? tasks.getFirst().failures() + 1
                : tasks.getFirst().event().attempt();
        this.backlog =
                tasks.getFirst().isNumbered() ? Math.max(0, lastInPartition - tasks.getLast().sequenceNumber) : 0;
        this.startedAt = now;
    }

    @Override
    public List<Incoming> events() {
        if (size() == 1) {
            return List.of(standIn == null ? tasks.getFirst().event() : standIn);
        }
        return new AbstractList<>() {
            @Override
            public Incoming get(int index) {
                return tasks.get(index).event();
            }

            @Override
            public int size() {
                return tasks.size();
            }
        };
    }

    @Override
    public <T> void emit(Sink<T> sink, T item) {
        Parcel<T> parcel = new Parcel<>(sink, item);
        synchronized (this) {
            refuseIfEnded();
            if (outputs.isEmpty()) {
                outputs = new ArrayList<>(1);
            }
            outputs.add(parcel);
            outputBytes += parcel.cost();
        }
    }

    @Override
    public synchronized void reject(Event<?> event, Throwable cause) {
        refuseIfEnded();
        Task task = taskOf(event);
        if (task == null) {
            throw new IllegalArgumentException(
                    "The event " + event.id() + " is not part of this call, so it cannot be rejected here");
        }
        if (rejections.isEmpty()) {
            rejections = new HashMap<>();
        }
        rejections.put(task, requireNonNull(cause, "A rejection needs a cause"));
    }

    @Override
    public synchronized void reply(Object answer) {
        reply = answer;
    }

    @Override
    public void decoded(long bytes) {
        decoded += bytes;
    }

    @Override
    public @Nullable String key() {
        return tasks.getFirst().order.key;
    }

    @Override
    public void attach(Object change) {
        attachment = change;
    }

    @Override
    public @Nullable Object attachment() {
        return attachment;
    }

    @Override
    public void standIn(Incoming step) {
        standIn = step;
    }

    @Override
    public List<Incoming> setAsideBefore() {
        return setAsideBefore;
    }

    @Override
    public void ranNothing() {
        ranNothing = true;
    }

    @Override
    public String functionName() {
        return functionName;
    }

    @Override
    public int attempt() {
        return attempt;
    }

    @Override
    public boolean redriven() {
        return tasks.getFirst().result != null && tasks.getFirst().event().sequenceNumber() >= 0;
    }

    @Override
    public long backlog() {
        return backlog;
    }

    @Override
    public boolean stopRequested() {
        return interrupted || laneIsStopping.getAsBoolean();
    }

    @Override
    public boolean interrupted() {
        return interrupted;
    }

    /** Ends it without the function if even its newest event has waited too long. */
    public boolean passUnless(Predicate<Incoming> fresh) {
        wasStale = tasks.getLast().isNumbered() && !fresh.test(tasks.getLast().event());
        ranNothing = wasStale;
        return wasStale;
    }

    /** Says that it has done what cannot be undone, and so counts even if it took too long. */
    public void tookEffect() {
        tookEffect = true;
    }

    public boolean timedOut() {
        return interrupted && !tookEffect;
    }

    public void interrupt() {
        interrupted = true;
    }

    public long startedAt() {
        return startedAt;
    }

    /** Time spent waiting for memory is not the call's. */
    public void startsAt(long now) {
        startedAt = now;
    }

    public int size() {
        return tasks.size();
    }

    public long inputBytes() {
        long bytes = 0;
        for (int i = 0; i < tasks.size(); i++) {
            bytes += tasks.get(i).bytes;
        }
        return bytes;
    }

    public long decodedBytes() {
        return decoded;
    }

    public long outputBytes() {
        return outputBytes;
    }

    /** Names it for an operator. */
    public String subject() {
        String first = events().getFirst().subject();
        return tasks.getFirst().result == null
                ? "The call for " + Character.toLowerCase(first.charAt(0)) + first.substring(1)
                : "A call";
    }

    /** Those that it did not reject. */
    public List<Incoming> handledEvents() {
        return rejections.isEmpty() && standIn == null
                ? events()
                : tasks.stream()
                        .filter(task -> !rejections.containsKey(task))
                        .map(Task::event)
                        .toList();
    }

    /** These are for after the function has returned. */
    public List<Parcel<?>> outputs() {
        return outputs;
    }

    Map<Task, Throwable> rejections() {
        return rejections;
    }

    Optional<Object> reply() {
        return Optional.ofNullable(reply);
    }

    synchronized void end() {
        ended = true;
    }

    /** Makes it a call for the step that stood in. */
    void becomes(Task step) {
        rejections = rejections.isEmpty() ? rejections : Map.of(step, requireNonNull(rejections.get(tasks.getFirst())));
        tasks = List.of(step);
    }

    private @Nullable Task taskOf(Event<?> event) {
        List<Incoming> events = events();
        int at = size() == 1
                ? 0
                : Collections.binarySearch(events, event, Comparator.<Event<?>>comparingLong(Event::sequenceNumber));
        if (at >= 0 && !events.get(at).id().equals(event.id())) {
            // The elements of one event share its number.
            at = events.stream().map(Event::id).toList().indexOf(event.id());
        }
        return at < 0 ? null : tasks.get(at);
    }

    private void refuseIfEnded() {
        if (ended) {
            throw new IllegalStateException(
                    "This call of " + functionName
                            + " has ended. To finish work later, return a Uni or CompletionStage that completes when it is done.");
        }
    }
}
