package io.millrace.state.internal.values;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a function says of one of its states.
 *
 * @param keyType of a map's keys; null for a single value
 * @param ttl null if it is kept until it is cleared
 * @param windowed whether each window has its own
 * @param upgrades by the version that each reads
 */
public record Declaration(
        String name,
        @Nullable Type keyType,
        Type valueType,
        int version,
        @Nullable Duration ttl,
        boolean windowed,
        Map<Integer, Upgrader> upgrades) {
    /** Makes a value of the present type of one that was stored as {@code from}. */
    public record Upgrader(Type from, Function<Object, @Nullable Object> upgrade) {}

    public static Declaration of(String name, Type valueType, boolean windowed) {
        return new Declaration(name, null, valueType, 1, null, windowed, Map.of());
    }
}
