package io.millrace.api;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Like {@link State}, for many entries under one key. Only the entries that change are written. */
public interface MapState<K, V> {
    Optional<V> get(K key);

    default V getOrDefault(K key, V other) {
        return get(key).orElse(other);
    }

    default boolean containsKey(K key) {
        return get(key).isPresent();
    }

    void put(K key, V value);

    void remove(K key);

    int size();

    default boolean isEmpty() {
        return size() == 0;
    }

    /** Goes through the entries, in no particular order. The action may change the map. */
    void forEach(BiConsumer<? super K, ? super V> action);

    /** A copy of all the entries. */
    default Map<K, V> toMap() {
        Map<K, V> all = new LinkedHashMap<>();
        forEach(all::put);
        return all;
    }

    void clear();
}
