package io.millrace.host.internal.trigger;

import io.millrace.spi.Sink;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A log that outputs go to, and whose readers drop an output whose number they have seen. Its id is its {@link Group#place}. Use it on the host's loop. */
public interface NumberedSink<T> extends Sink.Durable<T> {
    String PROPERTY = "millrace-seq";
    /** Has the hub time of the output's origin. In some, a slash follows, and the time before which its sender has no later output. */
    String TIME_PROPERTY = "millrace-time";
    /** What an output must leave free for both. */
    int MAX_STAMP_BYTES = 1024;

    String hub();

    CompletableFuture<List<String>> partitions();

    /** The index of the partition that the item's key belongs in, or -1 if it has none. Any thread may ask. */
    int partitionOf(T item, int partitions);

    /** The same item, bound for one partition, and with these in its {@value #PROPERTY} and its {@value #TIME_PROPERTY}. Any thread may ask. */
    T numbered(T item, String partition, String stamp, String time);
}
