package io.millrace.store.internal;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.store.Store;

/** Turns the {@code millrace.storage} settings into a store. */
public final class Stores {
    public static final String SETTING = "millrace.storage";
    public static final String CONTAINER_SETTING = "millrace.storage-container";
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
        StorageAccount account = account(settings, access);
        return account.folder()
                .<Store>map(folder -> new FolderStore(folder.resolve(container)))
                .orElseGet(() -> BlobStore.connect(account, container).indexed());
    }

    public static StorageAccount account(Settings settings, Access access) {
        return new StorageAccount(SETTING, settings.get(SETTING).orElse(LOCAL_DEFAULT), access);
    }
}
