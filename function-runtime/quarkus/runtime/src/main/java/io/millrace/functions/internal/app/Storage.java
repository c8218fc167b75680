package io.millrace.functions.internal.app;

import com.azure.core.credential.TokenCredential;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.functions.internal.AppSettings;
import io.millrace.store.internal.StorageAccount;
import io.millrace.store.internal.Stores;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.Optional;

/** The app's way to Azure, and its storage accounts. */
@Singleton
public class Storage {
    private final Access access;

    Storage(Instance<TokenCredential> credentials) {
        access = new Access(
                AppSettings.CURRENT,
                () -> credentials.isUnsatisfied() ? Optional.empty() : Optional.of(credentials.get()));
    }

    public Access access() {
        return access;
    }

    /** The account with this name under {@code millrace.connections}, or for an empty name that of the checkpoints. */
    public StorageAccount account(String name) {
        if (name.isEmpty()) {
            return Stores.account(AppSettings.CURRENT, access);
        }
        String setting = Settings.connection(name);
        return new StorageAccount(
                setting,
                AppSettings.CURRENT
                        .get(setting)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "The storage connection '%s' is not set. Set %s to a Blob Storage connection string, an account URL or file:DIR."
                                        .formatted(name, Settings.variable(setting)))),
                access);
    }
}
