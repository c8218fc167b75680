package io.millrace.store.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.util.BinaryData;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Blobs as plain files at {@code FOLDER/container/name}, for one machine. */
record FolderBlobs(Path folder) implements Blobs {
    private static final int LONGEST_FILE_NAME = 255;

    @Override
    public Optional<String> version(String path) throws IOException {
        Path file = file(path);
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        return Optional.of(Files.getLastModifiedTime(file) + " " + Files.size(file));
    }

    @Override
    public InputStream open(String path) throws IOException {
        return Files.newInputStream(file(path));
    }

    @Override
    public void put(String path, BinaryData content, @Nullable String contentType) throws IOException {
        Path file = file(path);
        // No container's name starts with a dot, so a reader never meets half a file.
        Path draft = Files.createDirectories(folder.resolve(".uploads"))
                .resolve(UUID.randomUUID().toString());
        try (InputStream in = content.toStream()) {
            Files.copy(in, draft);
            Files.createDirectories(file.getParent());
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    @Override
    public URI root() {
        return URI.create(folder.toAbsolutePath().normalize().toUri().toString().replaceFirst("/?$", "/"));
    }

    private Path file(String path) throws Refused {
        if (Stream.of(path.split("/")).anyMatch(part -> part.getBytes(UTF_8).length > LONGEST_FILE_NAME)) {
            throw new Refused(
                    "A part of the path '" + path + "' is longer than the 255 bytes that a file's name can have.");
        }
        // By way of its address, a name keeps its letters whatever the locale is.
        return Path.of(address(Blobs.checked(path)));
    }
}
