package io.millrace.store.internal;

import com.azure.core.client.traits.ConnectionStringTrait;
import com.azure.core.client.traits.EndpointTrait;
import com.azure.core.client.traits.HttpTrait;
import com.azure.core.client.traits.TokenCredentialTrait;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import io.millrace.access.internal.Access;
import io.millrace.access.internal.Fields;
import io.millrace.access.internal.Identity;
import io.millrace.access.internal.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Where a storage setting leads: a folder, or an account with a key or an identity. Nothing here does I/O, and a bad
 * setting throws {@link IllegalArgumentException} with a message that never repeats it.
 *
 * @param setting its name
 * @param text its value
 */
public record StorageAccount(String setting, String text, Access access) {
    /** We do our own. The SDK's would report a conditional write whose reply was lost as a failed condition. */
    public static final RequestRetryOptions NO_RETRIES =
            new RequestRetryOptions(RetryPolicyType.FIXED, 1, (Duration) null, null, null, null);

    private static final String FOLDER_SCHEME = "file:";
    private static final Pattern CONTAINER = Pattern.compile("(?=.{3,63}$)[a-z0-9]+(-[a-z0-9]+)*");

    public StorageAccount {
        text = Settings.unquoted(text);
    }

    /** Queues are named by the same rule. */
    public static boolean isContainerName(String name) {
        return CONTAINER.matcher(name).matches();
    }

    public Optional<Path> folder() {
        return text.startsWith(FOLDER_SCHEME) && text.length() > FOLDER_SCHEME.length()
                ? Optional.of(Path.of(text.substring(FOLDER_SCHEME.length())))
                : Optional.empty();
    }

    public Blobs blobs() {
        return folder().<Blobs>map(FolderBlobs::new)
                .orElseGet(() -> new AzureBlobs(blobService(Duration.ofMinutes(2)), setting));
    }

    BlobServiceClient blobService(Duration timeout) {
        // Nothing here needs a later version, and emulators lag behind the SDK's latest.
        return client(
                new BlobServiceClientBuilder()
                        .serviceVersion(BlobServiceVersion.V2023_11_03)
                        .retryOptions(NO_RETRIES),
                "blob",
                timeout,
                BlobServiceClientBuilder::buildClient);
    }

    /** A client for one of the account's services, such as {@code blob} or {@code queue}. */
    public <B extends ConnectionStringTrait<B> & EndpointTrait<B> & TokenCredentialTrait<B> & HttpTrait<B>, C> C client(
            B builder, String service, Duration timeout, Function<B, C> build) {
        try {
            Fields fields = Fields.parse(text).orElseThrow();
            if (fields.address().isEmpty()) {
                builder.connectionString(text);
            } else {
                String url = fields.get(service + "Endpoint")
                        .orElse(fields.address().get().replaceFirst("\\.blob\\.", "." + service + "."));
                builder.endpoint(url);
                // An address with a query brings its own signature.
                if (!url.contains("?")) {
                    builder.credential(access.credential(Identity.in(fields), InstantSource.system()));
                }
            }
            return build.apply(builder.httpClient(access.network().httpClient(timeout)));
        } catch (RuntimeException mayQuoteTheKey) {
            throw new IllegalArgumentException(
                    setting + " is neither a Blob Storage connection string, an https:// account URL nor a folder. "
                            + "Copy the connection string from the storage account's Access keys page, or use file:DIR.");
        }
    }

    @Override
    public String toString() {
        return setting;
    }
}
