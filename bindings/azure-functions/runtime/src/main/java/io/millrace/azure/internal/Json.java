package io.millrace.azure.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.Type;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** JSON trees of our own, and the way from them to the app's classes. */
record Json(AppJson app) {
    private static final GsonJson OURS = GsonJson.OURS;

    /** Empty unless the text is exactly one JSON value. Gson's own parser would take any word for a string. */
    static Optional<JsonElement> strictly(String text) {
        try (JsonReader reader = new JsonReader(new StringReader(text))) {
            JsonElement value = OURS.gson.getAdapter(JsonElement.class).read(reader);
            return reader.peek() == JsonToken.END_DOCUMENT ? Optional.of(value) : Optional.empty();
        } catch (IOException | JsonParseException notJson) {
            return Optional.empty();
        }
    }

    static JsonElement tree(@Nullable Object value) {
        return OURS.gson.toJsonTree(value);
    }

    @Nullable
    Object read(JsonElement tree, Type type) {
        return app.equals(OURS) ? OURS.gson.fromJson(tree, type) : app.read(tree.toString(), type);
    }
}
