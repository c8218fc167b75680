package io.millrace.queue.internal;

import io.millrace.store.internal.StorageAccount;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** The queues of one storage account. Calls block, and may overlap. A queue that does not exist is empty. */
interface Queues {
    /** A message that has been taken. {@code receipt} proves that, until the message is hidden anew or taken by another. */
    record Taken(String id, String receipt, String text, int dequeueCount, Instant inserted, Instant expires) {
        Taken with(String otherReceipt) {
            return new Taken(id, otherReceipt, text, dequeueCount, inserted, expires);
        }
    }

    static Queues of(StorageAccount account) {
        return account.folder()
                .<Queues>map(folder -> new FolderQueues(folder, InstantSource.system()))
                .orElseGet(() -> new AzureQueues(account));
    }

    /** It creates the queue if need be. A message that no queue would take throws {@link Sink.Unwritable}. */
    void add(String queue, String text) throws IOException;

    List<Taken> take(String queue, int most, Duration hidden) throws IOException;

    /** Empty if the message is no longer ours. */
    Optional<Taken> hide(String queue, Taken message, Duration hidden) throws IOException;

    /** It does nothing if the message is no longer ours. */
    void delete(String queue, Taken message) throws IOException;

    /** About how many messages it has, hidden or not; but 0 if all are hidden. */
    long length(String queue) throws IOException;
}
