package io.millrace.engine.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.api.Event;
import io.millrace.api.Invocation;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call of a function: its events going in, and its outputs and rejections coming out. */
public final class Call implements Invocation {
    final CallSource source;
    final List<Slot> slots;
    final long startedAt;

    private final String functionName;
    private final int attempt;
    private final long backlog;

    // Most calls have neither, and a function may add to them from threads of its own.
    private volatile @Nullable List<Outbox.Item> outputs;
    private volatile @Nullable Map<Long, Throwable> rejections;

    private volatile boolean interrupted;
    private volatile boolean ended;

    Call(CallSource source, String functionName, List<Slot> slots, long lastInPartition, long startedAt) {
        this.source = source;
        this.functionName = functionName;
        this.slots = slots;
        this.attempt = slots.getFirst().failures() + 1;
        this.backlog = Math.max(0, lastInPartition - slots.getLast().sequenceNumber);
        this.startedAt = startedAt;
    }

    /** The events, in the partition's order. */
    public List<Incoming> events() {
        return new AbstractList<>() {
            @Override
            public Incoming get(int index) {
                return slots.get(index).event();
            }

            @Override
            public int size() {
                return slots.size();
            }
        };
    }

    /** Adds an output from {@link Sink#encode}, to be written if the call succeeds. */
    public synchronized void emit(Sink sink, @Nullable String key, byte[] encoded) {
        refuseIfEnded();
        List<Outbox.Item> items = requireNonNullElse(outputs, new ArrayList<>(1));
        items.add(new Outbox.Item(new Outbox.Route(sink, key), encoded));
        outputs = items;
    }

    @Override
    public synchronized void reject(Event<?> event, Throwable cause) {
        refuseIfEnded();

        long number = event.sequenceNumber();
        if (!event.partition().equals(slots.getFirst().event().partition()) || !holds(number)) {
            throw new IllegalArgumentException(
                    "The event " + event.id() + " is not part of this call, so it cannot be rejected here");
        }
        Map<Long, Throwable> causes = requireNonNullElse(rejections, new HashMap<>());
        causes.put(number, requireNonNull(cause, "A rejection needs a cause"));
        rejections = causes;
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
    public long backlog() {
        return backlog;
    }

    @Override
    public boolean stopRequested() {
        return interrupted || source.stopping();
    }

    /** Whether the call has outlasted its timeout or its partition, so that its result will be ignored. */
    public boolean interrupted() {
        return interrupted;
    }

    void interrupt() {
        interrupted = true;
    }

    void end() {
        ended = true;
    }

    List<Outbox.Item> outputs() {
        return requireNonNullElse(outputs, List.of());
    }

    /** Causes by sequence number. */
    Map<Long, Throwable> rejections() {
        return requireNonNullElse(rejections, Map.of());
    }

    private boolean holds(long sequenceNumber) {
        int low = 0;
        int high = slots.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (slots.get(middle).sequenceNumber < sequenceNumber) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return slots.get(low).sequenceNumber == sequenceNumber;
    }

    private void refuseIfEnded() {
        if (ended) {
            throw new IllegalStateException("This call of " + functionName + " has ended. "
                    + "To finish work later, return a Uni or CompletionStage that completes when it is done.");
        }
    }
}
