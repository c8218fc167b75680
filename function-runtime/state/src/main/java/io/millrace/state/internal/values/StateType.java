package io.millrace.state.internal.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Blocked;
import io.millrace.state.internal.cells.BytesOut;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns the objects of one state into {@link Value}s and back. Any thread may use it. */
public final class StateType {
    public static final int MAX_VALUE_BYTES = 4 << 20;
    public static final int MAX_KEY_LENGTH = 4096;

    /** A value that has been stored, by which a later build can tell whether it reads them. {@code key} is empty unless it is a map's. */
    public record Sample(String key, String json) {}

    private final Declaration declared;
    private final ObjectMapper json;
    private final ObjectReader reader;
    private final ObjectWriter writer;
    private final Immutables.@Nullable Weigher weigher;
    private final long ttl;
    private final Set<Class<?>> checked = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Class<?> lastChecked;
    private volatile @Nullable Sample sample;

    /** {@code json} comes from {@link #mapper}. */
    public StateType(Declaration declared, ObjectMapper json) {
        JavaType type = json.constructType(declared.valueType());
        this.declared = declared;
        this.json = json;
        this.reader = json.readerFor(type);
        // The declared type knows its elements' types, but would leave out the members of a subclass.
        this.writer = type.isContainerType() ? json.writerFor(type) : json.writer();
        this.weigher = Immutables.weigher(type.getRawClass());
        this.ttl = declared.ttl() == null ? 0 : declared.ttl().toMillis();
    }

    /** Derives a mapper from the app's that stores an object's fields, whatever its getters say, and loses no digit or offset. */
    public static ObjectMapper mapper(ObjectMapper app) {
        return app.copy()
                .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
                .setVisibility(PropertyAccessor.GETTER, JsonAutoDetect.Visibility.NONE)
                .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
                .setVisibility(PropertyAccessor.SETTER, JsonAutoDetect.Visibility.NONE)
                .setDefaultPropertyInclusion(JsonInclude.Include.ALWAYS)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(
                        SerializationFeature.INDENT_OUTPUT,
                        SerializationFeature.FAIL_ON_EMPTY_BEANS,
                        SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
                        DeserializationFeature.ACCEPT_FLOAT_AS_INT);
    }

    public Declaration declared() {
        return declared;
    }

    public String name() {
        return declared.name();
    }

    public boolean isMap() {
        return declared.keyType() != null;
    }

    /** Empty until a value has been set in this process. */
    public Optional<Sample> sample() {
        return Optional.ofNullable(sample);
    }

    /** Takes an object as it is now. Throws {@link IllegalArgumentException} if it cannot be stored. */
    public Value hold(String entryKey, Object object, long now) {
        if (requireNonNull(object, "State cannot be null. Clear or remove it instead.")
                        .getClass()
                != lastChecked) {
            checkOnce(entryKey, object);
        }
        long expiresAt = ttl == 0 ? Value.NEVER : now + ttl;
        Value value = weigher == null
                ? Value.ofJson(toJson(object), declared.version(), expiresAt)
                : new Value(object, declared.version(), Value.OVERHEAD + weigher.weigh(object), expiresAt);
        if (value.weight() > MAX_VALUE_BYTES) {
            throw new IllegalArgumentException(
                    "A value of the state '%s' is over the limit of 4 MB. Keep its parts in a MapState."
                            .formatted(name()));
        }
        return value;
    }

    /** Gives an object that nothing else can change. */
    public Object open(Value value) {
        if (!(value.content() instanceof byte[] stored)) {
            return value.content();
        }
        try {
            return read(stored, value.version());
        } catch (IOException unreadable) {
            throw new Blocked(
                    "This build cannot read a stored value of the state '%s'. Roll back, or raise its @Keep version and add an @Upgrade method."
                            .formatted(name()),
                    unreadable);
        }
    }

    public byte[] jsonOf(Value value) {
        return value.content() instanceof byte[] stored ? stored : toJson(value.content());
    }

    public void write(BytesOut out, Value value) {
        out.number(value.version());
        Value.MapRef map = value.map();
        if (map == null) {
            Value.writeTime(out, value.expiresAt());
            out.bytes(jsonOf(value));
        } else {
            Value.writeTime(out.number(map.id()).number(map.size()), map.firstExpiry());
        }
    }

    /** A map's key as it is stored: text as it is, and anything else as JSON. */
    public String keyText(Object key) {
        String text = switch (requireNonNull(key, "A MapState's key cannot be null.")) {
            case String string when String.class.equals(declared.keyType()) -> string;
            case Long number -> number.toString();
            case Integer number -> number.toString();
            default ->
                new String(toJson(json.writer().with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS), key), UTF_8);
        };
        if (!isStorableKey(text)) {
            throw new IllegalArgumentException(
                    "A key of the state '%s' is over %d characters long, or is not valid Unicode."
                            .formatted(name(), MAX_KEY_LENGTH));
        }
        return text;
    }

    public Object keyOf(String text) {
        try {
            return readKey(text);
        } catch (IOException unreadable) {
            throw new Blocked(
                    "This build cannot read a stored key of the state '%s'. Roll back.".formatted(name()), unreadable);
        }
    }

    /** Half of a surrogate pair has no UTF-8 form, so two such keys could be stored as one. */
    public static boolean isStorableKey(String key) {
        for (int i = 0; i < key.length(); i++) {
            if (Character.isSurrogate(key.charAt(i))) {
                return key.length() <= MAX_KEY_LENGTH && UTF_8.newEncoder().canEncode(key);
            }
        }
        return key.length() <= MAX_KEY_LENGTH;
    }

    /** Throws if this build would fail on a stored value, or would lose a member of it to one of another name. */
    public void checkReads(Sample stored, int version) throws IOException {
        if (isMap()) {
            readKey(stored.key());
        }
        Object object = read(stored.json().getBytes(UTF_8), version);
        if (version == declared.version()
                && !members(json.readTree(stored.json())).containsAll(members(json.valueToTree(object)))) {
            // A new member alone gets its default, and a lost one alone is dropped. Both at once look like a new name.
            reader.with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).readValue(stored.json());
        }
    }

    private Object readKey(String text) throws IOException {
        return String.class.equals(declared.keyType())
                ? text
                : json.readValue(text, json.constructType(declared.keyType()));
    }

    private Object read(byte[] stored, int version) throws IOException {
        Declaration.Upgrader upgrader = declared.upgrades().get(version);
        if (version != declared.version() && upgrader == null) {
            throw new IOException("It has version " + version + ".");
        }
        Object object = upgrader == null
                ? reader.readValue(stored)
                : upgrader.upgrade().apply(json.readValue(stored, json.constructType(upgrader.from())));
        if (object == null) {
            throw new IOException("It reads as null.");
        }
        return object;
    }

    /** A type that loses something on its way through JSON must fail now, and not after the next restart. */
    private void checkOnce(String entryKey, Object object) {
        if (!checked.contains(object.getClass())) {
            byte[] written = toJson(object);
            try {
                // By length, since a set may come back in another order.
                if (toJson(reader.readValue(written)).length != written.length) {
                    throw new IOException("It comes back different.");
                }
                if (isMap()) {
                    readKey(entryKey);
                }
            } catch (IOException unreadable) {
                throw new IllegalArgumentException(
                        "The state '%s' cannot be read back from JSON. Make %s a record, or give it a constructor without parameters. %s"
                                .formatted(name(), object.getClass().getSimpleName(), Failures.message(unreadable)));
            }
            sample = new Sample(entryKey, new String(written, UTF_8));
            checked.add(object.getClass());
        }
        lastChecked = object.getClass();
    }

    private byte[] toJson(Object object) {
        return toJson(writer, object);
    }

    private byte[] toJson(ObjectWriter with, Object object) {
        try {
            return with.writeValueAsBytes(object);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(
                    "The state '%s' cannot be written as JSON: %s".formatted(name(), e.getOriginalMessage()));
        }
    }

    private static Set<String> members(JsonNode node) {
        Set<String> names = new HashSet<>();
        node.fieldNames().forEachRemaining(names::add);
        node.forEach(child -> names.addAll(members(child)));
        return names;
    }
}
