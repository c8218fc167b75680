package io.millrace.cosmos.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.access.internal.Settings;
import io.millrace.common.internal.Failures;
import io.millrace.functions.internal.AppSettings;
import io.millrace.functions.internal.TestHook;
import io.millrace.functions.internal.app.Storage;
import io.millrace.spi.Binding;
import io.millrace.spi.FunctionContext;
import io.millrace.spi.Outlet;
import io.millrace.store.internal.Parallel;
import io.millrace.store.internal.StorageAccount;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;

/** Serves {@link CosmosOutput}, with one client for each account. */
@Singleton
public class CosmosBindings implements Outlet.Provider, TestHook {
    public static final String KIND = "cosmos";
    private static final int THREADS = 16;

    private final Storage storage;
    private final Map<String, Account> accounts = new HashMap<>();
    private final Map<String, CosmosSink> sinks = new HashMap<>();
    private final ThreadPoolExecutor writes = Parallel.pool("millrace-cosmos-write", THREADS);

    CosmosBindings(Storage storage) {
        this.storage = storage;
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public Outlet outlet(Binding binding, FunctionContext function) {
        CosmosSink sink = sink(binding);
        return Outlet.to(
                sink,
                (call, events) -> (key, body, properties) -> call.emit(
                        sink, CosmosSink.document(function.encode(body).bytes())));
    }

    /** The container that a binding names. It does no I/O. */
    public synchronized CosmosSink sink(Binding binding) {
        String setting = Settings.connection(binding.attribute("connection"));
        String database = binding.attribute("database");
        String name = binding.attribute("container");
        if (!Stream.of(database, name).allMatch(each -> each.matches("[^/\\\\#?\\p{Cntrl}]{1,255}"))) {
            throw new IllegalArgumentException(
                    "'%s' is no database and container. Each needs a name without / \\ # or ?."
                            .formatted(Failures.oneLine(database + "/" + name)));
        }
        CosmosSink sink = sinks.computeIfAbsent(
                "the container %s/%s of %s".formatted(database, name, setting),
                id -> new CosmosSink(id, container(setting, database, name), writes));
        String partitionKey = binding.attribute("createWithPartitionKey");
        if (!partitionKey.isEmpty() && sink.container() instanceof AzureContainer container) {
            container.createIfMissing(new AzureContainer.Creation(
                    partitionKey, Integer.parseInt(binding.attributes().getOrDefault("throughput", "0"))));
        }
        return sink;
    }

    @Override
    public synchronized void reset() throws IOException {
        for (CosmosSink sink : sinks.values()) {
            if (sink.container() instanceof FolderContainer folder) {
                folder.clear();
            }
        }
    }

    @Override
    public synchronized List<byte[]> read(String name) throws IOException {
        return sinks.values().stream()
                .filter(sink -> sink.id().startsWith("the container " + name + " of "))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The app uses no container " + name + "."))
                .container()
                .query("", Map.of(), "")
                .stream()
                .map(document -> document.toString().getBytes(UTF_8))
                .toList();
    }

    @PreDestroy
    synchronized void close() {
        writes.shutdownNow();
        accounts.values().forEach(Account::close);
    }

    private Container container(String setting, String database, String name) {
        String text = Settings.unquoted(AppSettings.CURRENT
                .get(setting)
                .orElseThrow(() -> new IllegalArgumentException(
                        "%s is not set. Set %s to a Cosmos DB connection string, an account URL or file:DIR."
                                .formatted(setting, Settings.variable(setting)))));
        return new StorageAccount(setting, text, storage.access())
                .folder()
                .<Container>map(folder -> new FolderContainer(folder.resolve(KIND), database, name))
                .orElseGet(() -> new AzureContainer(
                        accounts.computeIfAbsent(setting, unused -> new Account(setting, text, storage.access())),
                        database,
                        name));
    }
}
