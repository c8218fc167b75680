package io.millrace.store.internal;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.core.util.SharedExecutorService;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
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
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A store in one container of Azure Blob Storage, which is created at the first write if it is missing. */
public final class BlobStore implements Store {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_PAGE_SIZE = 5000;

    // The SDK's own retry would report a write whose reply was lost as a failed condition.
    private static final RequestRetryOptions ONE_TRY =
            new RequestRetryOptions(RetryPolicyType.FIXED, 1, (Duration) null, null, null, null);

    static {
        // The SDK's own threads end in a shutdown hook, just when a stopping host has its last checkpoints to write.
        var threads = new ScheduledThreadPoolExecutor(
                10 * Runtime.getRuntime().availableProcessors(),
                Thread.ofPlatform().name("azure-sdk-", 0).daemon().factory());
        threads.setKeepAliveTime(1, TimeUnit.MINUTES);
        threads.allowCoreThreadTimeOut(true);
        threads.setRemoveOnCancelPolicy(true);
        SharedExecutorService.getInstance().setExecutorService(threads);
    }

    private final BlobContainerClient container;
    private final int pageSize;

    private BlobStore(BlobContainerClient container, int pageSize) {
        this.container = container;
        this.pageSize = pageSize;
    }

    public static BlobStore connect(String connectionString, String container) {
        try {
            BlobContainerClient client = new BlobContainerClientBuilder()
                    .connectionString(connectionString)
                    .containerName(container)
                    // Nothing here needs a later version, and emulators lag behind the SDK's latest.
                    .serviceVersion(BlobServiceVersion.V2023_11_03)
                    .retryOptions(ONE_TRY)
                    .httpClient(new JdkHttpClientBuilder()
                            .connectionTimeout(TIMEOUT)
                            .responseTimeout(TIMEOUT)
                            .readTimeout(TIMEOUT)
                            .build())
                    .buildClient();
            return new BlobStore(client, MAX_PAGE_SIZE);
        } catch (RuntimeException mayQuoteTheKey) {
            throw new IllegalArgumentException(
                    "millrace.storage is neither a Blob Storage connection string nor a folder. "
                            + "Copy the connection string from the storage account's Access keys page, or use file:DIR.");
        }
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
     * blob is there. Errors drop the SDK's text, which can quote a signature.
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
            String fix = status == 401 || status == 403
                    ? " Check the key in millrace.storage, and the account's network rules."
                    : "";
            throw new IOException("Blob Storage answered %d (%s) for %s.%s".formatted(status, code, this, fix));
        } catch (RuntimeException unreachable) {
            Throwable cause = requireNonNullElse(unreachable.getCause(), unreachable);
            throw new IOException("Cannot reach %s (%s). Check millrace.storage and the network."
                    .formatted(this, cause.getClass().getSimpleName()));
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
