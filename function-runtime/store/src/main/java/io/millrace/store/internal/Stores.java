package io.millrace.store.internal;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.store.Store;
import io.millrace.store.StoreProvider;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Turns the {@code millrace.storage} settings into a store. */
public final class Stores {
    public static final String SETTING = "millrace.storage";
    public static final String CONTAINER_SETTING = "millrace.storage-container";
    /** Jars with further providers, as on a class path. It is for the scaler and the command line, which have no dependencies to add to. */
    public static final String PROVIDERS_SETTING = "millrace.storage-providers";

    public static final String DEFAULT_CONTAINER = "millrace";

    /** Where an app on the local hub, and the command line beside it, keep their records unless told otherwise. */
    public static final String LOCAL_DEFAULT = "file:.millrace/storage";

    private Stores() {}

    /** Does no I/O. A bad setting throws {@link IllegalArgumentException} with a message that never repeats it. */
    public static Store open(Settings settings, Access access) {
        String container = settings.get(CONTAINER_SETTING).orElse(DEFAULT_CONTAINER);
        if (!StorageAccount.isContainerName(container)) {
            throw new IllegalArgumentException(CONTAINER_SETTING + " is not a valid container name. "
                    + "Use 3 to 63 lower-case letters, digits and single hyphens.");
        }
        String address = address(settings);
        Optional<StoreProvider> provider = providerOf(address, settings);
        if (provider.isPresent()) {
            return provider.get().open(address, container);
        }
        if (address.regionMatches(true, 0, "jdbc:", 0, 5)) {
            throw new IllegalArgumentException(
                    SETTING + " is a JDBC URL. Add the dependency io.millrace:millrace-jdbc.");
        }
        StorageAccount account = account(settings, access);
        return account.folder()
                .<Store>map(folder -> new FolderStore(folder.resolve(container)))
                .orElseGet(() -> BlobStore.connect(account, container).indexed());
    }

    /** The account with this name under {@code millrace.connections}, or for an empty name that of the checkpoints. */
    public static StorageAccount account(String name, Settings settings, Access access) {
        if (name.isEmpty()) {
            return account(settings, access);
        }
        String setting = Settings.connection(name);
        return new StorageAccount(
                setting,
                settings.get(setting)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "The storage connection '%s' is not set. Set %s to a Blob Storage connection string, an account URL or file:DIR."
                                        .formatted(name, Settings.variable(setting)))),
                access);
    }

    public static StorageAccount account(Settings settings, Access access) {
        if (providerOf(address(settings), settings).isPresent()) {
            throw new IllegalArgumentException(SETTING
                    + " is no storage account, so blobs and queues cannot go there. Give their binding a connection.");
        }
        return new StorageAccount(SETTING, address(settings), access);
    }

    private static String address(Settings settings) {
        return settings.get(SETTING).orElse(LOCAL_DEFAULT);
    }

    private static Optional<StoreProvider> providerOf(String address, Settings settings) {
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        ClassLoader loader = settings.get(PROVIDERS_SETTING)
                .<ClassLoader>map(path -> new URLClassLoader(
                        Stream.of(path.split(File.pathSeparator))
                                .map(Stores::jar)
                                .toArray(URL[]::new),
                        own))
                .orElse(own);
        return ServiceLoader.load(StoreProvider.class, loader).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> address.regionMatches(
                        true, 0, provider.scheme() + ":", 0, provider.scheme().length() + 1))
                .findFirst();
    }

    private static URL jar(String path) {
        try {
            return Path.of(path).toRealPath().toUri().toURL();
        } catch (IOException missing) {
            throw new IllegalArgumentException(
                    PROVIDERS_SETTING + " names " + path + ", which cannot be read. Check the path.");
        }
    }
}
