package io.millrace.host.internal.trigger;

import io.millrace.spi.Sink;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A log that outputs go to, and whose readers drop an output whose number they have seen. Use it on the host's loop. */
public interface NumberedSink<T> extends Sink.Durable<T> {
    String PROPERTY = "millrace-seq";
    /** What an output must leave free for its property. */
    int MAX_STAMP_BYTES = 1024;

    String hub();

    CompletableFuture<List<String>> partitions();

    /** The index of the partition that the item's key belongs in, or -1 if it has none. Any thread may ask. */
    int partitionOf(T item, int partitions);

    /** The same item, bound for one partition, and with this in its {@value #PROPERTY}. Any thread may ask. */
    T numbered(T item, String partition, String stamp);
}
