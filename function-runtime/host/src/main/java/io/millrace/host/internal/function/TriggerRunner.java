package io.millrace.host.internal.function;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.fleet.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What one shape of trigger does for a function on this host. It belongs to the loop. */
interface TriggerRunner {
    /** False while a listing may show only that the store has lost its records. */
    default boolean trusts(Fleet fleet) {
        return true;
    }

    /** Acts on a listing of the fleet. The next waits for the result. */
    default CompletableFuture<?> review(Fleet fleet) {
        return completedFuture(true);
    }

    default void pause(boolean paused) {}

    /** The partitions that it wants handed over. */
    default List<String> asking() {
        return List.of();
    }

    /** The partitions whose state it has a copy of, without owning them. */
    default List<String> copies() {
        return List.of();
    }

    default boolean handoverPending() {
        return false;
    }

    default boolean unfit() {
        return false;
    }

    default List<Held> held() {
        return List.of();
    }

    /** The others have found this host dead. */
    default void expelled() {}

    /** Ends its work with nothing repeated, waiting at most {@code patience} for successors to ask. */
    CompletableFuture<?> leave(Duration patience);

    /** Ends its work at once. */
    void abandon();

    /** How many messages it has taken and not yet settled. */
    default int inHand() {
        return 0;
    }

    /** What holds up a function that has no partitions to report it, such as an output that cannot be written. */
    default Optional<Problem> problem() {
        return Optional.empty();
    }
}
