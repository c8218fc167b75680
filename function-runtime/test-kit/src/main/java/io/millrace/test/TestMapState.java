package io.millrace.test;

import static java.util.Objects.requireNonNull;

import io.millrace.api.MapState;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A map state that is only a map, for a plain unit test. */
public final class TestMapState<K, V> implements MapState<K, V> {
    private final Map<K, V> entries = new LinkedHashMap<>();

    public static <K, V> TestMapState<K, V> of(Map<K, V> entries) {
        TestMapState<K, V> state = new TestMapState<>();
        entries.forEach(state::put);
        return state;
    }

    @Override
    public Optional<V> get(K key) {
        return Optional.ofNullable(entries.get(key));
    }

    @Override
    public void put(K key, V value) {
        entries.put(
                requireNonNull(key, "A MapState's key cannot be null."),
                requireNonNull(value, "State cannot be null. Remove it instead."));
    }

    @Override
    public void remove(K key) {
        entries.remove(key);
    }

    @Override
    public int size() {
        return entries.size();
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super V> action) {
        new LinkedHashMap<>(entries).forEach(action);
    }

    @Override
    public void clear() {
        entries.clear();
    }
}
