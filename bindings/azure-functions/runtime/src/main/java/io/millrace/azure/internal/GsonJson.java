package io.millrace.azure.internal;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.Type;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gson as the Functions worker has it, unconfigured, and with {@code java.time} as ISO 8601 text, which there only fails.
 *
 * <p>The prebuilt host loads this class a second time, against the Gson that an app brings, so that its annotations and trees work. It must
 * therefore use nothing of ours but {@link AppJson}, and nothing that Gson 2.3 lacks.
 */
public final class GsonJson implements AppJson {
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

    /** On the Gson that this class was loaded with. */
    public static final GsonJson OURS = new GsonJson();

    final Gson gson;

    private GsonJson() {
        this.gson = builder().create();
    }

    /** {@code newer} takes the records, if this Gson is older than they are. */
    public GsonJson(AppJson newer) {
        boolean knowsRecords = Stream.of(com.google.gson.JsonArray.class.getMethods())
                .anyMatch(since210 -> since210.getName().equals("asList"));
        this.gson = (knowsRecords ? builder() : builder().registerTypeAdapterFactory(new Records(newer))).create();
    }

    @Override
    public @Nullable Object read(String json, Type type) {
        return gson.fromJson(json, type);
    }

    @Override
    public String write(Object value) {
        return gson.toJson(value);
    }

    private static GsonBuilder builder() {
        return new GsonBuilder()
                .registerTypeAdapter(Instant.class, asText(text -> zoned(text).toInstant()))
                .registerTypeAdapter(
                        OffsetDateTime.class, asText(text -> zoned(text).toOffsetDateTime()))
                .registerTypeAdapter(ZonedDateTime.class, asText(GsonJson::zoned))
                .registerTypeAdapter(
                        LocalDateTime.class, asText(text -> zoned(text).toLocalDateTime()))
                .registerTypeAdapter(LocalDate.class, asText(LocalDate::parse))
                .registerTypeAdapter(LocalTime.class, asText(LocalTime::parse))
                .registerTypeAdapter(OffsetTime.class, asText(OffsetTime::parse))
                .registerTypeAdapter(YearMonth.class, asText(YearMonth::parse))
                .registerTypeAdapter(Duration.class, asText(Duration::parse))
                .registerTypeAdapter(Period.class, asText(Period::parse))
                .registerTypeAdapter(Date.class, dates())
                .registerTypeHierarchyAdapter(ZoneId.class, asText(ZoneId::of));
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

    private record Records(AppJson newer) implements TypeAdapterFactory {
        @Override
        public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
            if (!type.getRawType().isRecord()) {
                return null;
            }
            TypeAdapter<JsonElement> trees = gson.getAdapter(JsonElement.class);
            return new TypeAdapter<T>() {
                @Override
                public void write(JsonWriter out, T value) throws IOException {
                    trees.write(out, trees.fromJson(newer.write(value)));
                }

                @Override
                @SuppressWarnings("unchecked")
                public T read(JsonReader in) throws IOException {
                    return (T) requireNonNull(newer.read(trees.read(in).toString(), type.getType()));
                }
            }.nullSafe();
        }
    }
}
