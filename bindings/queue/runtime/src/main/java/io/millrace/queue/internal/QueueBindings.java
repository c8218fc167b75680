package io.millrace.queue.internal;

import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.functions.internal.FunctionsConfig;
import io.millrace.functions.internal.TestHook;
import io.millrace.functions.internal.TriggerProvider;
import io.millrace.functions.internal.app.Storage;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.spi.Binding;
import io.millrace.spi.FunctionContext;
import io.millrace.spi.Outlet;
import io.millrace.store.internal.Parallel;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;

/** Serves {@code @QueueTrigger} and {@code @QueueOutput}, with one client for each storage account. */
@Singleton
public class QueueBindings implements TriggerProvider, Outlet.Provider, TestHook {
    private static final int THREADS = 32;
    private static final int MAX_BATCH_SIZE = 32;

    private final Storage storage;
    private final QueueConfig config;
    private final Map<String, QueueSink> byConnection = new ConcurrentHashMap<>();
    /** The account of each queue that has been named. */
    private final Map<String, QueueSink> byQueue = new ConcurrentHashMap<>();

    private final ThreadPoolExecutor writes = Parallel.pool("millrace-queue-write", THREADS);

    QueueBindings(Storage storage, QueueConfig config) {
        this.storage = storage;
        this.config = config;
    }

    @Override
    public String kind() {
        return QueueSource.KIND;
    }

    @Override
    public Trigger trigger(Binding binding, FunctionPolicy function, FunctionsConfig.Tuning tuning) {
        int refillAt = config.refillAt().orElse(config.batchSize());
        if (config.batchSize() < 1
                || config.batchSize() > MAX_BATCH_SIZE
                || refillAt < 0
                || config.maxPollInterval().toMillis() < 100) {
            throw new IllegalArgumentException(
                    "Under millrace.queue, batch-size must be from 1 to 32, refill-at 0 or more, and max-poll-interval at least 100ms.");
        }
        return new QueueSource(
                sink(binding).queues,
                binding.attribute("value"),
                Storage.connection(binding),
                function,
                encoding(),
                new LeasedMessages.Pace(
                        config.batchSize(), refillAt, config.maxPollInterval(), QueueSource.HIDDEN.dividedBy(3)));
    }

    @Override
    public Outlet outlet(Binding binding, FunctionContext function) {
        QueueSink sink = sink(binding);
        String queue = QueueSink.name(binding.attribute("value"));
        return Outlet.to(
                sink,
                (call, events) -> (key, body, properties) -> call.emit(
                        sink,
                        sink.message(
                                queue, events.getFirst(), function.encode(body).bytes())));
    }

    /** The queues of a binding's account. */
    public QueueSink sink(Binding binding) {
        QueueSink sink = byConnection.computeIfAbsent(
                Storage.connection(binding), name -> new QueueSink(storage.account(name), encoding(), writes));
        byQueue.put(binding.attribute("value").toLowerCase(Locale.ROOT), sink);
        return sink;
    }

    @Override
    public void reset() throws IOException {
        for (QueueSink account : byConnection.values()) {
            inAFolder(account).clear();
        }
    }

    @Override
    public void put(String queue, byte[] body) throws IOException {
        holding(queue).add(QueueSink.name(queue), encoding().encode(body));
    }

    @Override
    public List<byte[]> read(String queue) throws IOException {
        return holding(queue).all(QueueSink.name(queue)).stream()
                .map(text -> encoding().decode(text).orElseThrow())
                .toList();
    }

    @PreDestroy
    void close() {
        writes.shutdownNow();
    }

    private FolderQueues holding(String queue) {
        String name = QueueSink.name(queue);
        return inAFolder(Optional.ofNullable(byQueue.getOrDefault(name, byQueue.get(name.replaceFirst("-poison$", ""))))
                .orElseThrow(() -> new IllegalArgumentException("The app uses no queue '%s'. It uses: %s."
                        .formatted(queue, String.join(", ", byQueue.keySet())))));
    }

    private static FolderQueues inAFolder(QueueSink account) {
        if (account.queues instanceof FolderQueues folder) {
            return folder;
        }
        throw new IllegalStateException("TestHub would empty " + account + ". Leave that setting unset in tests.");
    }

    private Encoding encoding() {
        return Stream.of(Encoding.values())
                .filter(each -> each.name().equalsIgnoreCase(config.encoding().strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("millrace.queue.encoding must be base64 or none."));
    }
}
