package io.millrace.store.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.Response;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A store in one container of Azure Blob Storage, which is created at the first write if it is missing. */
public final class BlobStore implements Store {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_PAGE_SIZE = 5000;

    /** The service spends up to 5 s on a page, and then sends what it has. */
    private static final Duration LISTING_TIMEOUT = Duration.ofSeconds(35);

    private static final HttpHeaderName VERSION_ID = HttpHeaderName.fromString("x-ms-version-id");

    private final BlobContainerClient container;
    private final Supplier<BlobContainerClient> patient;
    private final int pageSize;
    private volatile boolean keepsVersions;

    private BlobStore(BlobContainerClient container, Supplier<BlobContainerClient> patient, int pageSize) {
        this.container = container;
        this.patient = patient;
        this.pageSize = pageSize;
    }

    public static BlobStore connect(StorageAccount account, String container) {
        AtomicReference<@Nullable BlobContainerClient> patient = new AtomicReference<>();
        return new BlobStore(
                account.blobService(TIMEOUT).getBlobContainerClient(container),
                () -> requireNonNull(patient.updateAndGet(made -> made != null
                        ? made
                        : account.blobService(LISTING_TIMEOUT).getBlobContainerClient(container))),
                MAX_PAGE_SIZE);
    }

    /** The same store, with listings that stay quick if the account turns out to keep versions. */
    public Store indexed() {
        return new IndexedStore(this, () -> keepsVersions, Parallel.pool("millrace-store-index", 32));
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

    @Override
    public List<String> advice() {
        List<String> advice = new ArrayList<>();
        if (keepsVersions) {
            advice.add(
                    "The account has blob versioning, so every heartbeat and checkpoint leaves a version that is paid for. Add a lifecycle rule that deletes old versions, or use an account without it.");
        }
        try {
            if (request(() -> container.getServiceClient().getAccountInfo().isHierarchicalNamespaceEnabled())
                    .orElse(false)) {
                advice.add(
                        "The account has a hierarchical namespace, which slows checkpoints. Microsoft advises one without it, and without soft delete.");
            }
        } catch (IOException notForThisRole) {
            advice.add(
                    "The account's features cannot be read. Check that it has no soft delete or hierarchical namespace.");
        }
        return advice;
    }

    /** The same store, listing in pages of at most this many records. */
    public BlobStore withPageSize(int size) {
        return new BlobStore(container, patient, size);
    }

    @Override
    public Optional<Entry> get(String name) throws IOException {
        return request(() -> {
            BlobProperties blob = blob(name).getProperties();
            noteVersion(blob.getVersionId());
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
        return request(() -> records(listing(prefix, pageSize).stream())).orElse(List.of());
    }

    @Override
    public Page page(String folder, String cursor, int most) throws IOException {
        return request(() -> {
                    var page = listing(folder, Math.min(most, pageSize))
                            .iterableByPage(cursor.isEmpty() ? null : cursor)
                            .iterator()
                            .next();
                    return new Page(
                            records(page.getValue().stream()),
                            Optional.ofNullable(page.getContinuationToken()).filter(token -> !token.isEmpty()));
                })
                .orElse(new Page(List.of(), Optional.empty()));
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
        return request(
                () -> written(blob(name).setMetadataWithResponse(metadata, ifMatch(version), null, Context.NONE)));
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

    private PagedIterable<BlobItem> listing(String prefix, int perPage) {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(prefix)
                .setMaxResultsPerPage(perPage)
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        return (keepsVersions ? patient.get() : container).listBlobs(options, null);
    }

    private List<Entry> records(Stream<BlobItem> blobs) {
        return blobs.map(this::entry)
                // An account with a hierarchical namespace lists its directories too.
                .filter(entry -> !entry.metadata().containsKey("hdi_isfolder"))
                .sorted(Comparator.comparing(Entry::name))
                .toList();
    }

    private String upload(String name, Map<String, String> metadata, byte[] body) {
        var options = new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(body))
                .setMetadata(metadata)
                .setRequestConditions(new BlobRequestConditions().setIfNoneMatch("*"));
        return written(blob(name).uploadWithResponse(options, null, Context.NONE));
    }

    private String written(Response<?> response) {
        noteVersion(response.getHeaders().getValue(VERSION_ID));
        return unquote(response.getHeaders().getValue(HttpHeaderName.ETAG));
    }

    private void noteVersion(@Nullable String versionId) {
        if (versionId != null) {
            keepsVersions = true;
        }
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

    private Entry entry(BlobItem blob) {
        noteVersion(blob.getVersionId());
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
