package io.millrace.blob.internal;

import io.millrace.common.internal.Failures;
import io.millrace.spi.FunctionContext;
import io.millrace.store.internal.Blobs;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The parsed blobs of one input. It keeps the last good copy of each, and drops those used least lately when it is full. */
final class ReferenceCache {
    /** How long a call waits to learn of a change, when it has a copy to go on with. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** What an entry costs beside its blob, so that those of missing blobs are bounded too. */
    private static final int OVERHEAD = 512;

    /** A blob as it was last read. Both parts are empty if it was missing. */
    private record Copy(Optional<String> version, Optional<Object> value, int size) {}

    private static final class Slot {
        @Nullable
        Copy copy;

        CompletableFuture<Copy> reading = new CompletableFuture<>();
        long askedAt;
        int charged;

        @Nullable
        String complaint;
    }

    private final Blobs blobs;
    private final FunctionContext.Reader parser;
    private final boolean mayBeMissing;
    private final Duration refreshInterval;
    private final int capacity;
    private final Executor io;
    private final LongSupplier nanoTime;
    private final SequencedMap<String, Slot> slots = new LinkedHashMap<>(16, 0.75f, true);
    private long size;

    ReferenceCache(
            Blobs blobs,
            FunctionContext.Reader parser,
            boolean mayBeMissing,
            Duration refreshInterval,
            int capacity,
            Executor io,
            LongSupplier nanoTime) {
        this.blobs = blobs;
        this.parser = parser;
        this.mayBeMissing = mayBeMissing;
        this.refreshInterval = refreshInterval;
        this.capacity = capacity;
        this.io = io;
        this.nanoTime = nanoTime;
    }

    /** Throws only if there is no good copy. */
    Optional<Object> get(String path) throws IOException, InterruptedException {
        Slot slot;
        Copy held;
        CompletableFuture<Copy> reading;
        long patience;
        synchronized (this) {
            slot = slotBeingKeptFresh(path);
            held = slot.copy;
            reading = slot.reading;
            patience = PATIENCE.toNanos() - (nanoTime.getAsLong() - slot.askedAt);
        }
        try {
            return (held == null ? reading.get() : reading.get(patience, TimeUnit.NANOSECONDS)).value();
        } catch (ExecutionException | TimeoutException failure) {
            if (held == null) {
                throw failure.getCause() instanceof IOException known ? known : new IOException(failure.getCause());
            }
            return held.value();
        }
    }

    private Slot slotBeingKeptFresh(String path) {
        Slot found = slots.get(path);
        Slot slot = found == null ? new Slot() : found;
        long now = nanoTime.getAsLong();
        if (found == null
                || (slot.reading.isDone() && (slot.copy == null || now - slot.askedAt >= refreshInterval.toNanos()))) {
            slots.put(path, slot);
            slot.askedAt = now;
            CompletableFuture<Copy> reading = new CompletableFuture<>();
            slot.reading = reading;
            Copy held = slot.copy;
            io.execute(() -> refresh(path, slot, held, reading));
        }
        return slot;
    }

    private void refresh(String path, Slot slot, @Nullable Copy held, CompletableFuture<Copy> reading) {
        try {
            Copy copy = read(path, held);
            keep(path, slot, copy, null);
            reading.complete(copy);
        } catch (Throwable failure) {
            keep(path, slot, held, Failures.describe(failure));
            reading.completeExceptionally(failure);
        }
    }

    private Copy read(String path, @Nullable Copy held) throws IOException {
        Optional<String> version = blobs.version(path);
        if (held != null && held.version().equals(version)) {
            return held;
        }
        if (version.isEmpty()) {
            if (!mayBeMissing) {
                throw new NoSuchFileException(
                        path, null, "There is no such blob. Upload it, or make the parameter an Optional.");
            }
            return new Copy(version, Optional.empty(), 0);
        }
        byte[] content = blobs.read(path, capacity, BlobBindings.SIZE_SETTING);
        try {
            return new Copy(version, Optional.of(parser.read(content)), content.length);
        } catch (IOException bad) {
            throw new IOException("The blob " + path + " cannot be read as its parameter's type: " + bad.getMessage());
        }
    }

    private synchronized void keep(String path, Slot slot, @Nullable Copy copy, @Nullable String complaint) {
        if (copy != null && complaint != null && !complaint.equals(slot.complaint)) {
            System.getLogger("io.millrace.blob")
                    .log(
                            Level.WARNING,
                            "Calls go on with the last good copy of " + Failures.oneLine(path) + ". " + complaint);
        }
        slot.complaint = complaint;
        slot.copy = copy;
        if (slot.equals(slots.get(path))) {
            size -= slot.charged;
            slot.charged = OVERHEAD + (copy == null ? 0 : copy.size());
            size += slot.charged;
            while (size > capacity && slots.size() > 1) {
                size -= slots.pollFirstEntry().getValue().charged;
            }
        }
    }
}
