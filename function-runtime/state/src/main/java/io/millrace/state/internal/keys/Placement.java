package io.millrace.state.internal.keys;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.engine.internal.call.Incoming;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Knows which partition a key belongs in. Any thread may ask. */
public interface Placement {
    CompletableFuture<Optional<String>> IN_PLACE = completedFuture(Optional.empty());

    /** For senders that choose partitions themselves. */
    Placement ANY = (key, event) -> IN_PLACE;

    /** Says what is wrong, without quoting the key, if the event is not where its key belongs. A stage that is not done ends on a user thread. */
    CompletableFuture<Optional<String>> check(String key, Incoming event);
}
