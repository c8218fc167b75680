package io.millrace.azure.internal;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Date;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Gson as the Functions worker has it, unconfigured, and with {@code java.time} as ISO 8601 text, which there only fails. */
final class Json {
    private static final DateTimeFormatter ANY_TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .optionalStart()
            .appendZoneOrOffsetId()
            .optionalStart()
            .appendLiteral('[')
            .appendZoneRegionId()
            .appendLiteral(']')
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    static final Gson GSON = new GsonBuilder()
            .registerTypeAdapter(Instant.class, asText(text -> zoned(text).toInstant()))
            .registerTypeAdapter(
                    OffsetDateTime.class, asText(text -> zoned(text).toOffsetDateTime()))
            .registerTypeAdapter(ZonedDateTime.class, asText(Json::zoned))
            .registerTypeAdapter(LocalDateTime.class, asText(text -> zoned(text).toLocalDateTime()))
            .registerTypeAdapter(LocalDate.class, asText(LocalDate::parse))
            .registerTypeAdapter(LocalTime.class, asText(LocalTime::parse))
            .registerTypeAdapter(OffsetTime.class, asText(OffsetTime::parse))
            .registerTypeAdapter(YearMonth.class, asText(YearMonth::parse))
            .registerTypeAdapter(Duration.class, asText(Duration::parse))
            .registerTypeAdapter(Period.class, asText(Period::parse))
            .registerTypeAdapter(Date.class, dates())
            .registerTypeHierarchyAdapter(ZoneId.class, asText(ZoneId::of))
            .create();

    private Json() {}

    /** Empty unless the text is exactly one JSON value. Gson's own parser would take any word for a string. */
    static Optional<JsonElement> strictly(String text) {
        try (JsonReader reader = new JsonReader(new StringReader(text))) {
            JsonElement value = GSON.getAdapter(JsonElement.class).read(reader);
            return reader.peek() == JsonToken.END_DOCUMENT ? Optional.of(value) : Optional.empty();
        } catch (IOException | JsonParseException notJson) {
            return Optional.empty();
        }
    }

    /** Gson's own, which refuses a time with no zone, and so the metadata's. */
    private static JsonDeserializer<Date> dates() {
        Gson plain = new Gson();
        return (json, type, context) -> {
            try {
                return plain.fromJson(json, Date.class);
            } catch (JsonParseException noZone) {
                return Date.from(zoned(json.getAsString()).toInstant());
            }
        };
    }

    /** A time with no zone is in UTC, as the metadata's are. */
    private static ZonedDateTime zoned(String text) {
        return ZonedDateTime.parse(text, ANY_TIME);
    }

    private static <T> TypeAdapter<T> asText(Function<String, T> parse) {
        return new TypeAdapter<T>() {
            @Override
            public void write(JsonWriter out, T value) throws IOException {
                out.value(value.toString());
            }

            @Override
            public T read(JsonReader in) throws IOException {
                return parse.apply(in.nextString());
            }
        }.nullSafe();
    }
}
