package io.millrace.state.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.model.Pane;
import io.millrace.state.internal.values.MapEntries;
import io.millrace.state.internal.values.StateType;
import io.millrace.state.internal.values.Value;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Shows a key's state as JSON, for a dead letter or an operator. */
public final class StateJson {
    static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private final Definition function;
    private final MapEntries entries;

    public StateJson(Definition function, MapEntries entries) {
        this.function = function;
        this.entries = entries;
    }

    /** All of it. Times are on the key's clock. */
    public ObjectNode of(String key, KeyState state) throws IOException {
        ObjectNode json = JSON.createObjectNode().put("key", key);
        add(json, state.values, Integer.MAX_VALUE);
        for (int timer = 0; timer < function.timers().size(); timer++) {
            if (state.timer(timer) != Value.NEVER) {
                json.withObjectProperty("timers").put(function.timers().get(timer), text(state.timer(timer)));
            }
        }
        for (Pane pane : state.panes()) {
            add(
                    json.withArrayProperty("windows")
                            .addObject()
                            .put("start", text(pane.start()))
                            .put("end", text(pane.end())),
                    pane.values(),
                    Integer.MAX_VALUE);
        }
        return state.waiting.isEmpty()
                ? json
                : json.put("eventsHeldBack", state.waiting.toList().size());
    }

    /** Adds values under {@code state}, and under {@code versions} each version that is not the first. */
    void add(ObjectNode json, @Nullable Value[] values, int mostEntries) throws IOException {
        ObjectNode state = json.withObjectProperty("state");
        for (int index = 0; index < values.length; index++) {
            Value value = values[index];
            StateType type = function.states().get(index);
            Value.MapRef map = value == null ? null : value.map();
            if (map != null) {
                Map<String, Value> sorted = new TreeMap<>();
                entries.forEach(map.id(), (key, entry) -> {
                    if (sorted.size() < mostEntries) {
                        sorted.put(key, entry);
                    }
                });
                sorted.forEach((key, entry) ->
                        put(json, state.withObjectProperty(type.name()), key, type.name() + "/" + key, type, entry));
            } else if (value != null) {
                put(json, state, type.name(), type.name(), type, value);
            }
        }
    }

    static String text(long time) {
        return Instant.ofEpochMilli(time).toString();
    }

    private static void put(ObjectNode json, ObjectNode into, String member, String path, StateType type, Value value) {
        into.putRawValue(member, new RawValue(new String(type.jsonOf(value), UTF_8)));
        if (value.version() > 1) {
            json.withObjectProperty("versions").put(path, value.version());
        }
    }
}
