package io.millrace.blob.internal;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.millrace.api.BlobInput;
import io.millrace.api.BlobOutput;
import io.millrace.functions.internal.app.Storage;
import io.millrace.spi.Binding;
import io.millrace.spi.FunctionContext;
import io.millrace.spi.Inlet;
import io.millrace.spi.Outlet;
import io.millrace.store.internal.Blobs;
import io.millrace.store.internal.Parallel;
import io.millrace.store.internal.StorageAccount;
import io.millrace.store.internal.StorageErrors;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;

/** Serves {@link BlobInput} and {@link BlobOutput}, with one client for each storage account. */
@Singleton
public class BlobBindings implements Inlet.Provider, Outlet.Provider {
    public static final String KIND = "blob";

    /** The attribute by which the build says that an output is JSON Lines. */
    public static final String LINES = "lines";

    public static final String SIZE_SETTING = "millrace.blob.cache-size";

    private static final int THREADS = 32;
    private static final int LARGEST_CACHE = 1 << 30;

    private final Storage storage;
    private final BlobConfig config;
    private final Map<String, BlobSink> byConnection = new ConcurrentHashMap<>();
    private final ThreadPoolExecutor writes = Parallel.pool("millrace-blob-write", THREADS);
    private final ThreadPoolExecutor reads = Parallel.pool("millrace-blob-read", THREADS);

    BlobBindings(Storage storage, BlobConfig config) {
        this.storage = storage;
        this.config = config;
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public Outlet outlet(Binding binding, FunctionContext function) {
        BlobSink sink = sink(binding.attribute("connection"));
        EventPath path = EventPath.of(binding, function);
        boolean asLines = Boolean.parseBoolean(binding.attribute(LINES));
        return Outlet.to(sink, (call, events) -> new BlobWriter(sink, path, asLines, call, events));
    }

    @Override
    public Inlet inlet(Binding binding, Type parameter, FunctionContext function) {
        EventPath path = EventPath.of(binding, function);
        JavaType declared = TypeFactory.defaultInstance().constructType(parameter);
        boolean optional = declared.hasRawClass(Optional.class);
        ReferenceCache cache = new ReferenceCache(
                blobs(binding.attribute("connection")),
                function.reader(optional ? declared.containedTypeOrUnknown(0) : declared),
                optional,
                config.refreshInterval(),
                sizeLimit(),
                reads,
                System::nanoTime);
        return events -> {
            try {
                Optional<Object> value = cache.get(
                        path.of(events, events.getFirst().partitionKey().orElse(null)));
                return optional ? value : value.orElseThrow();
            } catch (IOException failure) {
                // A blob that every event needs is never one event's fault.
                if (failure instanceof StorageErrors.Outage
                        || path.template().expressions().isEmpty()) {
                    throw new Inlet.Unavailable(failure);
                }
                throw failure;
            }
        };
    }

    /** An empty name means the account of the checkpoints. */
    public BlobSink sink(String connection) {
        return byConnection.computeIfAbsent(connection, name -> {
            StorageAccount account = storage.account(name);
            return new BlobSink(account.blobs(), account.setting(), writes);
        });
    }

    public Blobs blobs(String connection) {
        return sink(connection).blobs();
    }

    /** The most bytes that an input can have. */
    public int sizeLimit() {
        return Math.clamp(config.cacheSize().asLongValue(), 1, LARGEST_CACHE);
    }

    /** For requests that block. */
    public Executor writes() {
        return writes;
    }

    @PreDestroy
    void close() {
        writes.shutdownNow();
        reads.shutdownNow();
    }
}
