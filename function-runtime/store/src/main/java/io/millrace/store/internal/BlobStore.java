package io.millrace.store.internal;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import io.millrace.store.Entry;
import io.millrace.store.Metadata;
import io.millrace.store.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A store in one container of Azure Blob Storage, which is created at the first write if it is missing. */
public final class BlobStore implements Store {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_PAGE_SIZE = 5000;

    private final BlobContainerClient container;
    private final int pageSize;

    private BlobStore(BlobContainerClient container, int pageSize) {
        this.container = container;
        this.pageSize = pageSize;
    }

    public static BlobStore connect(StorageAccount account, String container) {
        return new BlobStore(account.blobService(TIMEOUT).getBlobContainerClient(container), MAX_PAGE_SIZE);
    }

    /** Loads what a first client needs, but for the JDK's HTTP client, which would fix its proxy rules before ours are known. */
    public static void warmUp() {
        new BlobContainerClientBuilder()
                .connectionString("UseDevelopmentStorage=true")
                .containerName("unused")
                .httpClient(request -> Mono.empty())
                .buildClient();
        SSLSocketFactory.getDefault();
    }

    /** Whether the account has a hierarchical namespace, which Microsoft advises against for checkpoints. */
    public boolean isHierarchical() throws IOException {
        return request(() -> container.getServiceClient().getAccountInfo().isHierarchicalNamespaceEnabled())
                .orElse(false);
    }

    /** Whether the account keeps a version of a record at each write, as far as this record shows. */
    public boolean keepsVersions(String name) throws IOException {
        return request(() -> blob(name).getProperties().getVersionId() != null).orElse(false);
    }

    /** The same store, listing in pages of at most this many records. */
    public BlobStore withPageSize(int size) {
        return new BlobStore(container, size);
    }

    @Override
    public Optional<Entry> get(String name) throws IOException {
        return request(() -> {
            BlobProperties blob = blob(name).getProperties();
            return entry(name, blob.getMetadata(), blob.getETag(), blob.getLastModified());
        });
    }

    @Override
    public Optional<byte[]> body(String name) throws IOException {
        return request(() -> {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            blob(name).downloadStream(body);
            return body.toByteArray();
        });
    }

    @Override
    public List<Entry> list(String prefix) throws IOException {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(prefix)
                .setMaxResultsPerPage(pageSize)
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        return request(() -> container.listBlobs(options, null).stream()
                        .map(BlobStore::entry)
                        // An account with a hierarchical namespace lists its directories too.
                        .filter(entry -> !entry.metadata().containsKey("hdi_isfolder"))
                        .sorted(Comparator.comparing(Entry::name))
                        .toList())
                .orElse(List.of());
    }

    @Override
    public Optional<String> create(String name, Map<String, String> metadata, byte[] body) throws IOException {
        Metadata.check(metadata);
        return request(
                () -> {
                    try {
                        return upload(name, metadata, body);
                    } catch (BlobStorageException refused) {
                        if (!BlobErrorCode.CONTAINER_NOT_FOUND.equals(refused.getErrorCode())) {
                            throw refused;
                        }
                        container.createIfNotExists();
                        return upload(name, metadata, body);
                    }
                },
                false);
    }

    @Override
    public Optional<String> update(String name, Map<String, String> metadata, String version) throws IOException {
        Metadata.check(metadata);
        return request(() -> unquote(blob(name)
                .setMetadataWithResponse(metadata, ifMatch(version), null, Context.NONE)
                .getHeaders()
                .getValue(HttpHeaderName.ETAG)));
    }

    @Override
    public boolean delete(String name, String version) throws IOException {
        return request(() -> blob(name).deleteWithResponse(null, ifMatch(version), null, Context.NONE))
                .isPresent();
    }

    @Override
    public String toString() {
        return "the container " + container.getBlobContainerName() + " of the storage account "
                + container.getAccountName();
    }

    private String upload(String name, Map<String, String> metadata, byte[] body) {
        var options = new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(body))
                .setMetadata(metadata)
                .setRequestConditions(new BlobRequestConditions().setIfNoneMatch("*"));
        return unquote(blob(name)
                .uploadWithResponse(options, null, Context.NONE)
                .getValue()
                .getETag());
    }

    private <T> Optional<T> request(Supplier<T> request) throws IOException {
        return request(request, true);
    }

    /**
     * Gives empty for a failed condition, and for a missing blob if it {@code mayBeMissing}: to a create, empty means that the
     * blob is there.
     */
    private <T> Optional<T> request(Supplier<T> request, boolean mayBeMissing) throws IOException {
        try {
            return Optional.of(request.get());
        } catch (BlobStorageException refused) {
            int status = refused.getStatusCode();
            BlobErrorCode code = refused.getErrorCode();
            if ((status == 404 && mayBeMissing)
                    || BlobErrorCode.CONDITION_NOT_MET.equals(code)
                    || BlobErrorCode.BLOB_ALREADY_EXISTS.equals(code)) {
                return Optional.empty();
            }
            throw StorageErrors.explain(refused, toString(), Stores.SETTING);
        } catch (RuntimeException unreachable) {
            throw StorageErrors.explain(unreachable, toString(), Stores.SETTING);
        }
    }

    private BlockBlobClient blob(String name) {
        return container.getBlobClient(name).getBlockBlobClient();
    }

    private static BlobRequestConditions ifMatch(String version) {
        // These requests fail on a missing blob anyway.
        return new BlobRequestConditions().setIfMatch(version.equals(Entry.ANY_VERSION) ? null : '"' + version + '"');
    }

    private static Entry entry(BlobItem blob) {
        return entry(
                blob.getName(),
                blob.getMetadata(),
                blob.getProperties().getETag(),
                blob.getProperties().getLastModified());
    }

    private static Entry entry(String name, @Nullable Map<String, String> found, String etag, OffsetDateTime modified) {
        Map<String, String> metadata = new HashMap<>();
        if (found != null) {
            found.forEach((key, value) -> metadata.put(key.toLowerCase(Locale.ROOT), requireNonNullElse(value, "")));
        }
        return new Entry(name, metadata, unquote(etag), modified.toInstant());
    }

    private static String unquote(String etag) {
        return etag.replace("\"", "");
    }
}
