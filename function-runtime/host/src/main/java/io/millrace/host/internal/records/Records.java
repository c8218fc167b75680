package io.millrace.host.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.millrace.common.internal.Problem;
import io.millrace.store.Entry;
import io.millrace.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How our own records are named and written: as versioned JSON, in one metadata value. */
public final class Records {
    /** No namespace's host can be called this, so nothing of the SDKs' is under it. */
    static final String ROOT = "_millrace/";

    static final String FIELD = "millrace";
    static final byte[] NO_BODY = {};

    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null))
            .build();

    private Records() {}

    /** Makes any text one part of a name, the same in any letter case. */
    static String part(String text) {
        return URLEncoder.encode(text.toLowerCase(Locale.ROOT), UTF_8)
                .replace("%24", "$")
                .replaceAll("^\\.|\\.$", "%2E");
    }

    /** Short enough to fit a record even if every character must be escaped. */
    static String brief(String text) {
        return text.substring(0, Math.min(text.length(), 800));
    }

    static String lastPart(Entry entry) {
        return entry.name().substring(entry.name().lastIndexOf('/') + 1);
    }

    static Map<String, String> metadata(Record value) {
        return Map.of(FIELD, write(value));
    }

    public static byte[] toBytes(Record value) {
        return write(value).getBytes(UTF_8);
    }

    static String write(Record value) {
        String members = json(value).substring(1);
        return "{\"format\":" + FORMAT + (members.equals("}") ? "" : ",") + members;
    }

    static String json(Record value) {
        try {
            // DEL is ASCII, but no header may hold it.
            return JSON.writeValueAsString(value).replace("\u007F", "\\u007F");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T read(Entry entry, Class<T> type) throws IOException {
        return read(entry.name(), entry.metadata().getOrDefault(FIELD, "").getBytes(UTF_8), type);
    }

    public static <T> T read(String name, byte[] json, Class<T> type) throws IOException {
        JsonNode tree = tree(name, json);
        if (tree.path("format").asInt() != FORMAT) {
            throw new Damaged(
                    "The record " + name + " is not in format " + FORMAT
                            + ". If a later version of Millrace wrote it, use that version.",
                    null);
        }
        try {
            T value = JSON.treeToValue(tree, type);
            if (isWhole(value)) {
                return value;
            }
            throw damaged(name, "a member is missing", null);
        } catch (JsonProcessingException e) {
            throw damaged(name, "a member is not as it should be", e);
        }
    }

    public static JsonNode tree(String name, byte[] json) throws IOException {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw damaged(name, "it is not JSON", e);
        }
    }

    static <T> Optional<Stored<T>> get(Store store, String name, Class<T> type) throws IOException {
        Optional<Entry> entry = store.get(name);
        return entry.isEmpty() ? Optional.empty() : Optional.of(Stored.of(read(entry.get(), type), entry.get()));
    }

    /** Creates if there is no version yet, and otherwise updates that version. */
    static Optional<String> put(Store store, String name, Map<String, String> metadata, @Nullable String version)
            throws IOException {
        return version == null ? store.create(name, metadata, NO_BODY) : store.update(name, metadata, version);
    }

    /** Writes whatever was there before. */
    static void overwrite(Store store, String name, Map<String, String> metadata) throws IOException {
        if (store.update(name, metadata, Entry.ANY_VERSION).isEmpty()) {
            store.create(name, metadata, NO_BODY);
        }
    }

    /** Rewrites a record from what it holds, again and again until no other writer is in the way. */
    static <T extends Record> void change(Store store, String name, Class<T> type, Function<Optional<T>, T> change)
            throws IOException {
        while (true) {
            Optional<Stored<T>> found = get(store, name, type);
            T changed = change.apply(found.map(Stored::value));
            if (found.map(Stored::value).equals(Optional.of(changed))
                    || put(
                                    store,
                                    name,
                                    metadata(changed),
                                    found.map(Stored::version).orElse(null))
                            .isPresent()) {
                return;
            }
        }
    }

    /** Whether nothing in it is null, but for the members that are marked {@link Nullable}. */
    private static boolean isWhole(@Nullable Object value) {
        return switch (value) {
            case null -> false;
            case List<?> list -> list.stream().allMatch(Records::isWhole);
            case Record record ->
                Stream.of(record.getClass().getRecordComponents())
                        .allMatch(member -> member.getAnnotatedType().isAnnotationPresent(Nullable.class)
                                || isWhole(valueOf(member, record)));
            default -> true;
        };
    }

    private static @Nullable Object valueOf(RecordComponent member, Record record) {
        try {
            Method accessor = member.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(member.toString(), e);
        }
    }

    private static IOException damaged(String name, String how, @Nullable Exception cause) {
        return new Damaged("The record " + name + " is damaged: " + how + ". Restore or delete it.", cause);
    }

    /** A record that cannot be read, however often that is tried. */
    public static final class Damaged extends IOException implements Problem.Explained {
        public Damaged(String message, @Nullable Exception cause) {
            super(message, cause);
        }
    }
}
