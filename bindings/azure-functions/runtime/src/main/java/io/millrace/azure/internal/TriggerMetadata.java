package io.millrace.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.records.Group;
import java.lang.reflect.Type;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code @BindingName} and {@code {expressions}} can refer to. */
public final class TriggerMetadata {
    public static final String ARRAY = "Array";

    /** Each of one event. With {@link #ARRAY} after it, each is of a batch. */
    public static final List<String> OF_AN_EVENT = List.of(
            "SequenceNumber",
            "Offset",
            "OffsetString",
            "EnqueuedTimeUtc",
            "PartitionKey",
            "Properties",
            "SystemProperties");

    public static final List<String> OF_THE_PARTITION = List.of("PartitionContext", "TriggerPartitionContext");

    private static final DateTimeFormatter TIME = DateTimeFormatter.ISO_LOCAL_DATE_TIME.withZone(ZoneOffset.UTC);
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");

    private final Group group;

    TriggerMetadata(Group group) {
        this.group = group;
    }

    /** Gives a parameter's value for a call's events. */
    Function<List<Incoming>, @Nullable Object> parameter(String name, Type type, boolean many) {
        Shape shape = Shape.of(type);
        if (!many || OF_THE_PARTITION.contains(name)) {
            return events -> shape.wrap(convert(value(name, events.getFirst()), shape.type(), true));
        }
        String ofEach = name.substring(0, name.length() - ARRAY.length());
        return events -> {
            List<@Nullable Object> values = new ArrayList<>(events.size());
            events.forEach(event -> values.add(value(ofEach, event)));
            if (shape.element().isEmpty()) {
                return shape.wrap(convert(Json.GSON.toJsonTree(values), shape.type(), true));
            }
            values.replaceAll(value -> convert(value, shape.element().get(), false));
            return shape.wrap(shape.of(values));
        };
    }

    /** Follows {@code a.b} from a piece of metadata, or else from the body. Letter case makes no difference here, as in Azure. */
    Optional<String> lookUp(String expression, Incoming event) {
        List<String> names = List.of(expression.split("\\.", -1));
        Optional<String> known = Stream.concat(OF_AN_EVENT.stream(), OF_THE_PARTITION.stream())
                .filter(names.getFirst()::equalsIgnoreCase)
                .findFirst();
        Optional<JsonElement> found =
                known.isPresent() ? Optional.of(Json.GSON.toJsonTree(value(known.get(), event))) : body(event);
        for (String name : names.subList(known.isPresent() ? 1 : 0, names.size())) {
            found = found.filter(JsonElement::isJsonObject)
                    .flatMap(object -> Optional.ofNullable(
                                    object.getAsJsonObject().get(name))
                            .or(() -> object.getAsJsonObject().entrySet().stream()
                                    .filter(member -> member.getKey().equalsIgnoreCase(name))
                                    .map(Map.Entry::getValue)
                                    .findFirst()));
        }
        return found.filter(JsonElement::isJsonPrimitive).map(JsonElement::getAsString);
    }

    /** A {@code Long}, a {@code String}, null, or what Azure passes on as JSON. */
    private @Nullable Object value(String name, Incoming event) {
        return switch (name) {
            case "SequenceNumber" -> event.sequenceNumber();
            case "Offset" -> Long.toString(numericOffset(event));
            case "OffsetString" -> event.offset();
            case "EnqueuedTimeUtc" -> new JsonPrimitive(TIME.format(event.enqueuedTime()));
            case "PartitionKey" -> event.partitionKey().orElse(null);
            case "Properties" -> tree(event.properties());
            case "SystemProperties" -> systemProperties(event);
            case "PartitionContext", "TriggerPartitionContext" -> partitionContext(event);
            default -> memberOfTheBody(name, event);
        };
    }

    private JsonObject partitionContext(Incoming event) {
        JsonObject context = new JsonObject();
        context.addProperty("FullyQualifiedNamespace", group.namespace());
        context.addProperty("EventHubName", group.hub());
        context.addProperty("ConsumerGroup", group.name());
        context.addProperty("PartitionId", event.partition());
        return context;
    }

    private static JsonObject systemProperties(Incoming event) {
        JsonObject all = tree(event.systemProperties());
        all.addProperty("SequenceNumber", event.sequenceNumber());
        all.addProperty("Offset", numericOffset(event));
        all.addProperty("OffsetString", event.offset());
        all.addProperty("PartitionKey", event.partitionKey().orElse(null));
        all.addProperty("EnqueuedTimeUtc", TIME.format(event.enqueuedTime()));
        return all;
    }

    private static Object memberOfTheBody(String name, Incoming event) {
        JsonElement member = body(event)
                .filter(JsonElement::isJsonObject)
                .map(body -> body.getAsJsonObject().get(name))
                .filter(found -> !found.isJsonArray() && !found.isJsonNull())
                .orElseThrow(() -> new IllegalArgumentException(
                        "@BindingName(\"" + name + "\") is no metadata, and the body has no such member."));
        return member.isJsonPrimitive() && member.getAsJsonPrimitive().isString() ? member.getAsString() : member;
    }

    private static Optional<JsonElement> body(Incoming event) {
        return Json.strictly(new String(event.body(), UTF_8));
    }

    /** Where offsets are not numbers, Azure gives -1. */
    private static long numericOffset(Incoming event) {
        return NUMBER.matcher(event.offset()).matches() ? Long.parseLong(event.offset()) : -1;
    }

    private static JsonObject tree(Map<?, ?> properties) {
        JsonObject object = new JsonObject();
        properties.forEach((name, value) -> object.add(String.valueOf(name), element(value)));
        return object;
    }

    /** As .NET writes a value, where one that JSON has no number for is text. */
    private static JsonElement element(@Nullable Object value) {
        return switch (value) {
            case null -> JsonNull.INSTANCE;
            case byte[] binary -> new JsonPrimitive(Base64.getEncoder().encodeToString(binary));
            case Number number when !Double.isFinite(number.doubleValue()) -> new JsonPrimitive(number.toString());
            case Map<?, ?> map -> tree(map);
            case List<?> list ->
                list.stream().map(TriggerMetadata::element).collect(JsonArray::new, JsonArray::add, JsonArray::addAll);
            default -> Json.GSON.toJsonTree(value);
        };
    }

    /** A {@code String} that is the whole parameter gets JSON as its text, quotes and all. */
    private static @Nullable Object convert(@Nullable Object value, Type type, boolean whole) {
        if (value instanceof JsonElement json) {
            return type == String.class && (whole || !json.isJsonPrimitive())
                    ? json.toString()
                    : Json.GSON.fromJson(json, type);
        }
        boolean fits = value == null
                || type == Object.class
                || type == value.getClass()
                || (type == long.class && value instanceof Long);
        return fits ? value : Json.GSON.fromJson(Json.GSON.toJsonTree(value), type);
    }
}
