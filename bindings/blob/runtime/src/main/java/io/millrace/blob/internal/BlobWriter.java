package io.millrace.blob.internal;

import io.millrace.api.Event;
import io.millrace.spi.Outlet;
import io.millrace.spi.Outputs;
import io.millrace.spi.Payload;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers what one call gives to one output, and makes one blob of it for each path. */
final class BlobWriter implements Outlet.Writer {
    private final BlobSink sink;
    private final EventPath path;
    private final boolean asLines;
    private final Outputs call;
    private final List<? extends Event<?>> events;
    private final Map<Optional<String>, String> pathByKey = new HashMap<>();
    private final Map<String, ByteArrayOutputStream> lines = new LinkedHashMap<>();
    private boolean finished;

    BlobWriter(BlobSink sink, EventPath path, boolean asLines, Outputs call, List<? extends Event<?>> events) {
        this.sink = sink;
        this.path = path;
        this.asLines = asLines;
        this.call = call;
        this.events = events;
    }

    @Override
    public synchronized void add(@Nullable String key, Object body, Map<String, @Nullable Object> properties) {
        if (finished) {
            throw new IllegalStateException(
                    "This call has ended. To finish work later, return a Uni or CompletionStage.");
        }
        String name = pathByKey.computeIfAbsent(Optional.ofNullable(key), unused -> path.of(events, key));
        if (asLines) {
            ByteArrayOutputStream blob = lines.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
            blob.writeBytes(line(body));
            blob.write('\n');
        } else {
            Payload payload = path.function().encode(body);
            emit(name, payload.bytes(), body instanceof String ? "text/plain; charset=utf-8" : payload.contentType());
        }
    }

    @Override
    public synchronized void finish() {
        finished = true;
        lines.forEach((name, blob) -> emit(name, blob.toByteArray(), "application/jsonl"));
    }

    private byte[] line(Object body) {
        Payload payload = path.function().encode(body);
        byte[] line = payload.bytes();
        for (int i = 0; i < line.length; i++) {
            if (line[i] == '\n' || line[i] == '\r') {
                if (payload.contentType() == null) {
                    throw new IllegalArgumentException(
                            "An output with a line break cannot be one line of a blob. Return objects, or text without breaks.");
                }
                // Only an indenting mapper writes these, and never inside a value.
                line[i] = ' ';
            }
        }
        return line;
    }

    private void emit(String name, byte[] content, @Nullable String contentType) {
        call.emit(sink, new BlobSink.Blob(name, new Payload(content, contentType)));
    }
}
