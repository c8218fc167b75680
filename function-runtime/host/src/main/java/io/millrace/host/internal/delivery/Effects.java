package io.millrace.host.internal.delivery;

import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.trigger.NumberedSink;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.spi.Sink;
import io.millrace.state.internal.keys.StateMemory;
import io.millrace.state.internal.model.Definition;
import java.util.List;
import java.util.Optional;

/**
 * What a function whose events take effect once can do, all of which is committed.
 *
 * @param joined the logs that it reads in step with its trigger's
 * @param sinks all that its outputs may go to
 * @param memory shared by all of the host's functions
 * @param keyPlacement {@link #LEARN}, {@link #ANY}, or the id of a {@link KeyRule}
 * @param database where its calls have their transactions
 * @param opener splits each of its events
 */
public record Effects(
        List<PartitionedLog> joined,
        List<Sink.Durable<?>> sinks,
        Optional<Definition> state,
        StateMemory memory,
        String keyPlacement,
        Optional<Database> database,
        Optional<Envelope.Opener> opener) {
    public static final String LEARN = "learn";
    public static final String ANY = "any";

    public Effects(
            List<PartitionedLog> joined,
            List<Sink.Durable<?>> sinks,
            Optional<Definition> state,
            StateMemory memory,
            String keyPlacement) {
        this(joined, sinks, state, memory, keyPlacement, Optional.empty(), Optional.empty());
    }

    /** The ids of the logs among its sinks. */
    public List<String> writesTo() {
        return sinks.stream()
                .filter(NumberedSink.class::isInstance)
                .map(Sink.Durable::id)
                .distinct()
                .toList();
    }

    /** Whether it, or a stage after it, can tell when its events came. */
    boolean passesTimeOn() {
        return state.filter(Definition::usesTime).isPresent() || !writesTo().isEmpty();
    }

    Commit.Mode mode() {
        return state.isPresent() ? Commit.Mode.STATE : Commit.Mode.OUTPUTS;
    }
}
