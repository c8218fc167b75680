package io.millrace.host.internal.delivery;

import io.millrace.host.internal.commit.CommitLog;
import io.millrace.host.internal.records.Commit;
import io.millrace.state.internal.keys.Keys;
import io.millrace.state.internal.keys.Placement;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A partition that is ready for events to take effect once.
 *
 * @param start what its head holds
 * @param keys null for a function without state
 * @param receipts null unless its calls are transactions of a database
 * @param release takes the keys when the partition is given up, and is told whether they are exactly what is committed
 */
record Loaded(
        Claim claim,
        CommitLog log,
        Commit start,
        Intake intake,
        Outgoing outgoing,
        @Nullable Keys keys,
        @Nullable Receipts receipts,
        Optional<Envelope.Opener> opener,
        Placement placement,
        StateNames names,
        boolean sendsToLogs,
        Consumer<Boolean> release) {}
