package io.millrace.blob.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.millrace.api.BlobInput;
import io.millrace.api.BlobOutput;
import io.millrace.engine.internal.Sink;
import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.internal.Binding;
import io.millrace.functions.internal.Inlet;
import io.millrace.functions.internal.Outlet;
import io.millrace.functions.internal.Wiring;
import io.millrace.store.internal.Blobs;
import io.millrace.store.internal.StorageAccount;
import io.millrace.store.internal.StorageErrors;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Serves {@link BlobInput} and {@link BlobOutput}, with one client for each storage account. */
@Singleton
public class BlobBindings implements Inlet.Provider, Outlet.Provider {
    public static final String KIND = "blob";

    /** The attribute by which the build says that an output is JSON Lines. */
    public static final String LINES = "lines";

    public static final String SIZE_SETTING = "millrace.blob.cache-size";

    private static final int THREADS = 32;
    private static final int LARGEST_CACHE = 1 << 30;

    private final Connections connections;
    private final BlobConfig config;
    private final Map<String, BlobSink> byConnection = new ConcurrentHashMap<>();
    private final ThreadPoolExecutor writes = pool("millrace-blob-write-");
    private final ThreadPoolExecutor reads = pool("millrace-blob-read-");

    BlobBindings(Connections connections, BlobConfig config) {
        this.connections = connections;
        this.config = config;
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public Outlet outlet(Binding binding, Wiring wiring) {
        Sink sink = sink(binding.resolve("connection"));
        EventPath path = EventPath.of(binding, wiring);
        boolean asLines = Boolean.parseBoolean(binding.attribute(LINES));
        return (call, events) -> new BlobWriter(sink, path, asLines, call, events);
    }

    @Override
    public Inlet inlet(Binding binding, Type parameter, Wiring wiring) {
        EventPath path = EventPath.of(binding, wiring);
        JavaType declared = wiring.json().constructType(parameter);
        boolean optional = declared.hasRawClass(Optional.class);
        ReferenceCache cache = new ReferenceCache(
                blobs(binding.resolve("connection")),
                parser(optional ? declared.containedTypeOrUnknown(0) : declared, wiring.json()),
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

    /** Takes outputs whose key is their path. An empty name means the account of the checkpoints. */
    public Sink sink(String connection) {
        return account(connection);
    }

    public Blobs blobs(String connection) {
        return account(connection).blobs();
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

    private BlobSink account(String connection) {
        return byConnection.computeIfAbsent(connection, name -> {
            StorageAccount account = connections.storage(name);
            return new BlobSink(account.blobs(), account.setting(), writes);
        });
    }

    private static ReferenceCache.Parser parser(JavaType type, ObjectMapper json) {
        if (type.hasRawClass(byte[].class)) {
            return content -> content;
        }
        if (type.hasRawClass(String.class)) {
            return content -> UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(content))
                    .toString()
                    .replaceFirst("^\uFEFF", "");
        }
        ObjectReader reader = json.readerFor(type).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        return content -> Optional.ofNullable(reader.readValue(content))
                .orElseThrow(() -> new IOException("The blob holds only null."));
    }

    /** Platform threads, since busy functions can keep every carrier of virtual ones. */
    private static ThreadPoolExecutor pool(String name) {
        var pool = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name(name, 0).daemon().factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
