package io.millrace.cli.internal.events;

import io.millrace.capture.internal.CaptureReader;
import io.millrace.capture.internal.CapturedEvent;
import io.millrace.cli.internal.events.EventFile.BadLine;
import io.millrace.cli.internal.events.EventFile.Item;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The events of what {@code send} is given. */
interface EventSource {
    /** Null at the end. */
    @Nullable
    Item next() throws IOException;

    /** Whether {@link #next} may have to wait for someone to type or pipe more. */
    default boolean mayBlock() throws IOException {
        return false;
    }

    /** One event, whatever its bytes are. */
    static EventSource whole(InputStream source) throws IOException {
        byte[] body = source.readNBytes(EventFile.MAX_EVENT_SIZE + 1);
        if (body.length > EventFile.MAX_EVENT_SIZE) {
            throw new IOException("The input is longer than the 20 MB that an event can have.");
        }
        return new ArrayDeque<>(List.of(new Item(1, body)))::poll;
    }

    static EventSource of(InputStream source, boolean alwaysLines) throws IOException {
        InputStream in = new BufferedInputStream(source);
        if (!CaptureReader.isAvro(in)) {
            return new EventFile(in, alwaysLines);
        }
        CaptureReader file = new CaptureReader(in, "", "");
        AtomicLong read = new AtomicLong();
        return () -> {
            try {
                CapturedEvent event = file.next();
                return event == null
                        ? null
                        : new Item(
                                read.incrementAndGet(),
                                event.body(),
                                event.partitionKey().orElse(null),
                                event.contentType().orElse(null),
                                event.properties());
            } catch (IOException damaged) {
                throw new BadLine(
                        read.get() + 1, "cannot be read, counting a line for each event. " + damaged.getMessage());
            }
        };
    }
}
