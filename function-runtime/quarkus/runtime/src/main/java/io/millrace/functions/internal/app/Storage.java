package io.millrace.functions.internal.app;

import com.azure.core.credential.TokenCredential;
import io.millrace.access.internal.Access;
import io.millrace.functions.internal.AppSettings;
import io.millrace.host.internal.records.AppDescription;
import io.millrace.spi.Binding;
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

    /** The name of the connection that a binding leads to. */
    public static String connection(Binding binding) {
        return AppDescription.connection(binding, AppSettings.CURRENT);
    }

    /** The account with this name under {@code millrace.connections}, or for an empty name that of the checkpoints. */
    public StorageAccount account(String name) {
        return Stores.account(name, AppSettings.CURRENT, access);
    }
}
