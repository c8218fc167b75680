package io.millrace.functions.internal.app;

import io.millrace.access.internal.Settings;
import io.millrace.store.internal.BlobStore;
import io.millrace.store.internal.Stores;

/** Makes a storage client and drops it, on another thread while Quarkus starts. The first takes a third of a second. */
public class StorageWarmUp implements Runnable {
    @Override
    public void run() {
        // The config is not there yet, and a wrong guess costs only the time.
        if (!Settings.of(System.getenv()).get(Stores.SETTING).orElse("file:").startsWith("file:")) {
            BlobStore.warmUp();
        }
    }
}
