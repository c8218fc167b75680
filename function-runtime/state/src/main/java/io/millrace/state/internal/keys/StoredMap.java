package io.millrace.state.internal.keys;

import io.millrace.api.MapState;
import io.millrace.state.internal.values.MapEntries;
import io.millrace.state.internal.values.StateType;
import io.millrace.state.internal.values.Value;
import io.millrace.state.internal.values.Value.MapRef;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A {@link MapState}: the entries that have been applied, under what this call has changed. */
record StoredMap(Scope scope, int index) implements MapState<Object, Object> {
    @Override
    public Optional<Object> get(Object key) {
        return Optional.ofNullable(live(type().keyText(key))).map(type()::open);
    }

    @Override
    public boolean containsKey(Object key) {
        return live(type().keyText(key)) != null;
    }

    @Override
    public void put(Object key, Object value) {
        String text = type().keyText(key);
        putValue(text, type().hold(text, value, scope.change.now));
    }

    @Override
    public void remove(Object key) {
        removeText(type().keyText(key));
    }

    @Override
    public int size() {
        MapRef map = ref();
        if (map != null && map.firstExpiry() <= scope.change.now) {
            dropExpired();
            map = ref();
        }
        return map == null ? 0 : map.size();
    }

    @Override
    public void forEach(BiConsumer<? super Object, ? super Object> action) {
        entries().forEach((key, value) -> {
            if (value.expiresAt() > scope.change.now) {
                action.accept(type().keyOf(key), type().open(value));
            }
        });
    }

    @Override
    public void clear() {
        scope.change.drop(ref());
        scope.write(index, null);
    }

    void putValue(String key, Value value) {
        MapRef earlier = ref();
        MapRef map = earlier == null ? new MapRef(scope.change.keys.newMapId(), 0, Value.NEVER) : earlier;
        int gained = earlier == null || stored(map, key) == null ? 1 : 0;
        scope.change.edit(map.id(), type(), earlier == null).entries().put(key, value);
        scope.change.entriesGained += gained;
        scope.write(
                index,
                Value.of(new MapRef(map.id(), map.size() + gained, Math.min(map.firstExpiry(), value.expiresAt()))));
    }

    void dropExpired() {
        long firstExpiry = Value.NEVER;
        for (var entry : entries().entrySet()) {
            if (entry.getValue().expiresAt() <= scope.change.now) {
                removeText(entry.getKey());
            } else {
                firstExpiry = Math.min(firstExpiry, entry.getValue().expiresAt());
            }
        }
        MapRef map = ref();
        if (map != null) {
            scope.write(index, Value.of(new MapRef(map.id(), map.size(), firstExpiry)));
        }
    }

    private void removeText(String key) {
        MapRef map = ref();
        if (map == null || stored(map, key) == null) {
            return;
        }
        if (map.size() == 1) {
            clear();
            return;
        }
        scope.change.edit(map.id(), type(), false).entries().put(key, MapEntries.REMOVED);
        scope.change.entriesGained--;
        scope.write(index, Value.of(new MapRef(map.id(), map.size() - 1, map.firstExpiry())));
    }

    /** A copy, expired or not. */
    private Map<String, Value> entries() {
        MapRef map = ref();
        Map<String, Value> all = new HashMap<>();
        if (map != null) {
            try {
                scope.change.keys.entries.forEach(map.id(), all::put);
            } catch (IOException failure) {
                throw Keys.diskFailed(failure);
            }
            all.putAll(edits(map));
            all.values().removeIf(MapEntries.REMOVED::equals);
        }
        return all;
    }

    private @Nullable Value live(String key) {
        MapRef map = ref();
        Value value = map == null ? null : stored(map, key);
        return value == null || value.expiresAt() <= scope.change.now ? null : value;
    }

    private @Nullable Value stored(MapRef map, String key) {
        Value edited = edits(map).get(key);
        if (edited != null) {
            return MapEntries.REMOVED.equals(edited) ? null : edited;
        }
        try {
            return scope.change.keys.entries.get(map.id(), key);
        } catch (IOException failure) {
            throw Keys.diskFailed(failure);
        }
    }

    private Map<String, Value> edits(MapRef map) {
        Change.MapEdit edit = scope.change.edits.get(map.id());
        return edit == null ? Map.of() : edit.entries();
    }

    private @Nullable MapRef ref() {
        Value value = scope.read(index);
        return value == null ? null : value.map();
    }

    private StateType type() {
        return scope.type(index);
    }
}
