package io.millrace.blob.internal;

import io.millrace.api.CaptureFile;
import io.millrace.api.Event;
import io.millrace.capture.internal.CaptureReader;
import io.millrace.capture.internal.CapturedEvent;
import io.millrace.spi.Inlet;
import io.millrace.store.internal.Blobs;
import io.millrace.store.internal.StorageErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A Capture file in the configured account. */
record StoredCaptureFile(Blobs account, String path, String hub, String partition, OpenFiles open)
        implements CaptureFile {
    private interface Read<T extends @Nullable Object> {
        T get() throws IOException;
    }

    @Override
    public Stream<Event<byte[]>> events() {
        InputStream in = unchecked(() -> account.open(path));
        Stream<InputStream> file = open.closedAtTheEnd(Stream.of(in)
                .onClose(() -> unchecked(() -> {
                    in.close();
                    return true;
                })));
        CaptureReader reader = unchecked(() -> new CaptureReader(in, hub, partition));
        return StreamSupport.stream(
                        new Spliterators.AbstractSpliterator<Event<byte[]>>(Long.MAX_VALUE, Spliterator.ORDERED) {
                            @Override
                            public boolean tryAdvance(Consumer<? super Event<byte[]>> action) {
                                Optional<CapturedEvent> next = unchecked(() -> Optional.ofNullable(reader.next()));
                                next.ifPresent(action);
                                return next.isPresent();
                            }
                        },
                        false)
                .onClose(file::close);
    }

    @Override
    public String toString() {
        return path;
    }

    private static <T> T unchecked(Read<T> read) {
        try {
            return read.get();
        } catch (StorageErrors.Outage outage) {
            throw new Inlet.Unavailable(outage);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
