package io.millrace.host.internal.partition;

import io.millrace.host.internal.records.DeadLetter;
import java.util.concurrent.CompletableFuture;

/** Tries the dead letters of one partition again. It belongs to the loop. */
public interface Redrives {
    /** Makes a letter final if its event is only set aside. False if its lane must try it again by itself, and in its order. */
    boolean release(DeadLetter letter);

    /** Makes one call. It fails with {@link NotStarted} if the partition is moving. */
    CompletableFuture<?> call(DeadLetter letter, byte[] original);

    /** Makes one try to remove a letter whose call has succeeded. */
    CompletableFuture<Boolean> remove(DeadLetter letter);

    /** Says whether all calls so far have taken effect, and their letters are gone. False means that the partition was lost first. */
    CompletableFuture<Boolean> settle();
}
