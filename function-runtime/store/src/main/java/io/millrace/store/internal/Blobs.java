package io.millrace.store.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.util.BinaryData;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whole blobs, each at a path of the form {@code container/name}. Calls block, and may overlap. */
public interface Blobs {
    /** Says that a blob can never be written, whatever is tried. */
    final class Refused extends IOException {
        Refused(String message) {
            super(message);
        }
    }

    /** Changes whenever the blob does. Empty if there is no such blob. */
    Optional<String> version(String path) throws IOException;

    /** Streams a blob. A missing one throws {@link NoSuchFileException}. */
    InputStream open(String path) throws IOException;

    /** Reads a whole blob. One of more than {@code limit} bytes throws, naming the setting that raises the limit. */
    default byte[] read(String path, int limit, String setting) throws IOException {
        try (InputStream in = open(path)) {
            byte[] content = in.readNBytes(limit);
            if (in.read() >= 0) {
                throw new IOException(
                        "The blob %s is over the limit of %d bytes. Raise %s.".formatted(path, limit, setting));
            }
            return content;
        }
    }

    /** Creates or replaces a blob in one step, and its container if that is missing. */
    void put(String path, BinaryData content, @Nullable String contentType) throws IOException;

    /** The account's address, which ends in a slash and holds no secret. */
    URI root();

    /** The address by which others name a blob. */
    default URI address(String path) {
        return URI.create(
                root() + URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/"));
    }

    /** Refuses a path that could lead anywhere but to one blob in one container. */
    static String checked(String path) throws Refused {
        List<String> parts = List.of(path.split("/", -1));
        if (parts.size() < 2
                || !StorageAccount.isContainerName(parts.getFirst())
                || path.length() > 1024
                || parts.stream().anyMatch(part -> part.matches("\\.*"))
                || path.chars().anyMatch(c -> c == '\\' || Character.isISOControl(c))) {
            throw new Refused("'" + path
                    + "' is no blob path. It must be a container of 3 to 63 lower-case letters, digits and hyphens, "
                    + "then a name with no empty part, in at most 1,024 characters.");
        }
        return path;
    }
}
