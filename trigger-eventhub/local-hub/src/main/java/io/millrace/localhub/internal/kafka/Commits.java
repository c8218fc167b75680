package io.millrace.localhub.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.millrace.localhub.internal.log.StateFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** One Kafka group's offsets in one hub. They are in the hub's folder, so that they go when it does. */
record Commits(Path hubFolder, String group) {
    private static final int MAX_METADATA = 4096;

    record Commit(long offset, String metadata) {
        static final Commit NONE = new Commit(-1, "");

        static Commit of(long offset, @Nullable String metadata) {
            if (metadata != null && metadata.length() > MAX_METADATA) {
                throw Errors.OFFSET_METADATA_TOO_LARGE.exception();
            }
            return new Commit(offset, requireNonNullElse(metadata, ""));
        }
    }

    record Content(String group, Map<Integer, Commit> partitions) {}

    Map<Integer, Commit> read() {
        return file().read().map(Content::partitions).orElse(Map.of());
    }

    void add(Map<Integer, Commit> commits) {
        Map<Integer, Commit> all = new TreeMap<>(read());
        all.putAll(commits);
        file().write(new Content(group, all));
    }

    /** A group's name may hold anything, so the file is named for its hash. */
    private StateFile<Content> file() {
        return new StateFile<>(
                hubFolder.resolve("kafka").resolve(UUID.nameUUIDFromBytes(group.getBytes(UTF_8)) + ".json"),
                Content.class);
    }
}
