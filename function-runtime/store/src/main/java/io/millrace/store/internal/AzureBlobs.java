package io.millrace.store.internal;

import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The blobs of an Azure storage account. */
record AzureBlobs(BlobServiceClient account, String setting) implements Blobs {
    private static final Set<String> WRITE_ONCE =
            Set.of("BlobImmutableDueToPolicy", "BlobImmutableDueToLegalHold", "BlobAlreadyExists");
    private static final Set<String> ABOUT_THE_BLOB =
            Set.of("InvalidUri", "InvalidResourceName", "InvalidBlobType", "RequestBodyTooLarge", "PathConflict");

    @Override
    public Optional<String> version(String path) throws IOException {
        BlockBlobClient blob = blob(path);
        try {
            return Optional.of(blob.getProperties().getETag());
        } catch (RuntimeException failure) {
            if (isMissing(failure)) {
                return Optional.empty();
            }
            throw explain(failure, path);
        }
    }

    @Override
    public InputStream open(String path) throws IOException {
        BlockBlobClient blob = blob(path);
        try {
            return new Download(blob.openInputStream(), path);
        } catch (RuntimeException failure) {
            throw isMissing(failure) ? new NoSuchFileException(path) : explain(failure, path);
        }
    }

    @Override
    public void put(String path, BinaryData content, @Nullable String contentType) throws IOException {
        BlockBlobClient blob = blob(path);
        var upload =
                new BlockBlobSimpleUploadOptions(content).setHeaders(new BlobHttpHeaders().setContentType(contentType));
        try {
            try {
                blob.uploadWithResponse(upload, null, Context.NONE);
            } catch (BlobStorageException refused) {
                if (!isMissing(refused)) {
                    throw refused;
                }
                account.getBlobContainerClient(blob.getContainerName()).createIfNotExists();
                blob.uploadWithResponse(upload, null, Context.NONE);
            }
        } catch (RuntimeException failure) {
            IOException explained = explain(failure, path);
            if (!(failure instanceof BlobStorageException refused)) {
                throw explained;
            }
            if (!WRITE_ONCE.contains(String.valueOf(refused.getErrorCode()))) {
                throw isAboutTheBlob(refused) ? new Refused(String.valueOf(explained.getMessage())) : explained;
            }
            // An earlier try may have written it, or an earlier owner of the partition.
            if (!holds(path, content.toBytes())) {
                throw new Refused(
                        explained.getMessage()
                                + " The blob exists with other content, and its container lets none be replaced. Give each output a name of its own.");
            }
        }
    }

    @Override
    public URI root() {
        return URI.create(account.getAccountUrl().replaceFirst("/?(\\?.*)?$", "/"));
    }

    private BlockBlobClient blob(String path) throws Refused {
        String[] parts = Blobs.checked(path).split("/", 2);
        return account.getBlobContainerClient(parts[0]).getBlobClient(parts[1]).getBlockBlobClient();
    }

    private IOException explain(Throwable failure, String path) {
        return StorageErrors.explain(
                failure, "the blob " + path + " of the storage account " + account.getAccountName(), setting);
    }

    /** Some code points are refused before the request reaches the service proper, and so with no error code. */
    private static boolean isAboutTheBlob(BlobStorageException refused) {
        BlobErrorCode code = refused.getErrorCode();
        return code == null ? refused.getStatusCode() == 400 : ABOUT_THE_BLOB.contains(code.toString());
    }

    private boolean holds(String path, byte[] content) throws IOException {
        try (InputStream stored = open(path)) {
            return Arrays.equals(stored.readNBytes(content.length + 1), content);
        }
    }

    private static boolean isMissing(RuntimeException failure) {
        return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(16)
                .anyMatch(cause -> cause instanceof BlobStorageException refused && refused.getStatusCode() == 404);
    }

    /** The SDK fetches more as it is read, so a read can fail as a request does. */
    private final class Download extends FilterInputStream {
        private final String path;

        Download(InputStream content, String path) {
            super(content);
            this.path = path;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                return in.read(into, offset, length);
            } catch (IOException | RuntimeException failure) {
                throw explain(failure, path);
            }
        }
    }
}
