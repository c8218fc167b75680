package io.millrace.blob.internal;

import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.RequestScoped;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Closes what a call has left open. */
@RequestScoped
public class OpenFiles {
    private final List<Stream<?>> streams = new CopyOnWriteArrayList<>();

    <T> Stream<T> closedAtTheEnd(Stream<T> stream) {
        streams.add(stream);
        return stream;
    }

    @PreDestroy
    void close() {
        streams.forEach(Stream::close);
    }
}
