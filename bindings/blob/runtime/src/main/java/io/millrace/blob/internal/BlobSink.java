package io.millrace.blob.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.azure.core.util.BinaryData;
import io.millrace.engine.internal.Failures;
import io.millrace.engine.internal.Sink;
import io.millrace.store.internal.Blobs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Writes outputs whose key is their path. */
record BlobSink(Blobs blobs, String setting, Executor io) implements Sink {
    /** The content type, a line feed, and the content. */
    @Override
    public byte[] encode(
            @Nullable String path, byte[] body, @Nullable String contentType, Map<String, Object> properties) {
        byte[] type = (requireNonNullElse(contentType, "application/octet-stream") + "\n").getBytes(US_ASCII);
        return ByteBuffer.allocate(type.length + body.length)
                .put(type)
                .put(body)
                .array();
    }

    @Override
    public int batchBytes() {
        return Integer.MAX_VALUE;
    }

    /** Each output for a path replaces the one before, so only the last is worth a request. */
    @Override
    public CompletionStage<Void> write(@Nullable String path, List<byte[]> outputs) {
        return CompletableFuture.runAsync(() -> put(requireNonNull(path), outputs.getLast()), io);
    }

    private void put(String path, byte[] output) {
        int end = 0;
        while (output[end] != '\n') {
            end++;
        }
        try {
            blobs.put(
                    path,
                    BinaryData.fromBytes(Arrays.copyOfRange(output, end + 1, output.length)),
                    new String(output, 0, end, US_ASCII));
        } catch (Blobs.BadName never) {
            throw new Refused(Failures.message(never));
        } catch (IOException failure) {
            throw new CompletionException(failure);
        }
    }

    @Override
    public String toString() {
        return "the blobs of " + setting;
    }
}
