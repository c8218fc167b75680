package io.millrace.store.contract;

import com.azure.storage.blob.BlobServiceClientBuilder;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.store.Store;
import io.millrace.store.internal.BlobStore;
import io.millrace.store.internal.StorageAccount;
import io.millrace.testing.internal.Azurite;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;

/** What we assume of Blob Storage, on the account in {@code CONTRACT_STORAGE} or else on Azurite. Each test has a container of its own. */
class BlobStorageContractTest extends StoreContract {
    private static final String GIVEN = System.getenv("CONTRACT_STORAGE");

    @AutoClose
    static final Azurite AZURITE = GIVEN == null ? Azurite.start() : null;

    private final StorageAccount account = new StorageAccount(
            "CONTRACT_STORAGE",
            GIVEN == null ? AZURITE.connectionString() : GIVEN,
            new Access(Settings.of(System.getenv()), Optional::empty));
    private final String container = "millrace-contract-" + UUID.randomUUID();

    @Override
    protected Store emptyStore() {
        return BlobStore.connect(account, container).withPageSize(2);
    }

    @AfterEach
    void deleteTheContainer() {
        account.client(
                        new BlobServiceClientBuilder(),
                        "blob",
                        Duration.ofSeconds(30),
                        BlobServiceClientBuilder::buildClient)
                .deleteBlobContainerIfExists(container);
    }
}
