package io.millrace.blob.internal;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.util.BinaryData;
import io.millrace.common.internal.Failures;
import io.millrace.spi.Payload;
import io.millrace.spi.Sink;
import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import io.millrace.store.internal.Blobs;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** The blobs of one storage account. */
public record BlobSink(Blobs blobs, String setting, Executor io) implements Sink.Durable<BlobSink.Blob> {
    /** What to put at {@code container/name}. */
    public record Blob(String path, Payload content) {}

    @Override
    public String id() {
        return "blobs of " + setting;
    }

    @Override
    public byte[] toBytes(Blob blob) {
        return new BytesOut()
                .text(blob.path())
                .text(requireNonNullElse(blob.content().contentType(), ""))
                .bytes(blob.content().bytes())
                .toBytes();
    }

    @Override
    public Blob fromBytes(byte[] stored) {
        BytesIn in = new BytesIn(stored);
        String path = in.text();
        String contentType = in.text();
        return new Blob(path, new Payload(in.bytes(), contentType.isEmpty() ? null : contentType));
    }

    @Override
    public long weigh(Blob blob) {
        return blob.content().bytes().length;
    }

    @Override
    public Object route(Blob blob) {
        return blob.path();
    }

    @Override
    public long maxBytes() {
        return Long.MAX_VALUE;
    }

    /** Each output for a path replaces the one before, so only the last is worth a request. */
    @Override
    public CompletionStage<List<Answer>> write(List<Blob> versions) {
        return CompletableFuture.supplyAsync(() -> Sink.forAll(versions, put(versions.getLast())), io);
    }

    @Override
    public String toString() {
        return "the blobs of " + setting;
    }

    private Answer put(Blob blob) {
        try {
            blobs.put(
                    blob.path(),
                    BinaryData.fromBytes(blob.content().bytes()),
                    requireNonNullElse(blob.content().contentType(), "application/octet-stream"));
            return Answer.WRITTEN;
        } catch (Blobs.Refused never) {
            return new Answer.Refused(Failures.message(never));
        } catch (IOException failure) {
            return new Answer.Failed(failure);
        }
    }
}
