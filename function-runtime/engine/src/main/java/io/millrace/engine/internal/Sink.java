package io.millrace.engine.internal;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Somewhere that outputs go. Its {@code toString} names it for an operator. */
public interface Sink {
    /** Says that an output can never be written, so that trying again is useless. */
    final class Refused extends RuntimeException {
        public Refused(String reason) {
            super(reason);
        }
    }

    /** Puts an output into the form that {@link #write} takes. It runs inside the call, so throwing fails the call. */
    byte[] encode(@Nullable String key, byte[] body, @Nullable String contentType, Map<String, Object> properties);

    /** How many bytes one write should carry at most, unless a single output is larger. */
    int batchBytes();

    /**
     * Writes outputs that share a key, in order, and completes once they are durable. It is called on the loop, and for
     * one key never twice at once. Any failure but {@link Refused} is tried again without limit.
     */
    CompletionStage<Void> write(@Nullable String key, List<byte[]> outputs);
}
