package io.millrace.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.millrace.azure.internal.http.HttpEvent;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Trigger;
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

    public static final List<String> OF_A_MESSAGE = List.of(
            "QueueTrigger", "Id", "DequeueCount", "InsertionTime", "ExpirationTime", "NextVisibleTime", "PopReceipt");

    private static final DateTimeFormatter TIME = DateTimeFormatter.ISO_LOCAL_DATE_TIME.withZone(ZoneOffset.UTC);
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");

    private final Json json;
    private final Group group;
    private final boolean ofAHub;

    TriggerMetadata(Json json, Trigger trigger) {
        this.json = json;
        this.group = trigger.group();
        this.ofAHub = trigger instanceof PartitionedLog;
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
                return shape.wrap(convert(Json.tree(values), shape.type(), true));
            }
            values.replaceAll(value -> convert(value, shape.element().get(), false));
            return shape.wrap(shape.of(values));
        };
    }

    /** Follows {@code a.b} from a piece of metadata, or else from the body. Letter case makes no difference here, as in Azure. */
    Optional<String> lookUp(String expression, Incoming event) {
        List<String> names = List.of(expression.split("\\.", -1));
        Optional<String> known = (ofAHub
                        ? Stream.concat(OF_AN_EVENT.stream(), OF_THE_PARTITION.stream())
                        : names(event))
                .filter(names.getFirst()::equalsIgnoreCase)
                .findFirst();
        Optional<JsonElement> found =
                known.isPresent() ? Optional.of(Json.tree(value(known.get(), event))) : body(event);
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
        return ofAHub ? ofAnEvent(name, event) : ofAMessageOrRequest(name, event);
    }

    private static Stream<String> names(Incoming event) {
        return Stream.concat(
                event.systemProperties().keySet().stream(),
                Stream.of("QueueTrigger").filter(unused -> !(event instanceof HttpEvent)));
    }

    /** What a request lacks is null, as an optional part of its route may be. */
    private static @Nullable Object ofAMessageOrRequest(String name, Incoming event) {
        Object value = event.systemProperties().get(name);
        if (value != null) {
            return value instanceof String || value instanceof Long ? value : element(value);
        } else if (event instanceof HttpEvent) {
            return member(name, event).orElse(null);
        }
        return name.equals("QueueTrigger") ? new String(event.body(), UTF_8) : memberOfTheBody(name, event);
    }

    private @Nullable Object ofAnEvent(String name, Incoming event) {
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
        return member(name, event)
                .orElseThrow(() -> new IllegalArgumentException(
                        "@BindingName(\"" + name + "\") is no metadata, and the body has no such member."));
    }

    private static Optional<Object> member(String name, Incoming event) {
        return body(event)
                .filter(JsonElement::isJsonObject)
                .map(body -> body.getAsJsonObject().get(name))
                .filter(found -> !found.isJsonArray() && !found.isJsonNull())
                .map(found ->
                        found.isJsonPrimitive() && found.getAsJsonPrimitive().isString() ? found.getAsString() : found);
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
            default -> Json.tree(value);
        };
    }

    /** A {@code String} that is the whole parameter gets JSON as its text, quotes and all. */
    private @Nullable Object convert(@Nullable Object value, Type type, boolean whole) {
        if (value instanceof JsonElement tree) {
            return type == String.class && (whole || !tree.isJsonPrimitive()) ? tree.toString() : json.read(tree, type);
        }
        boolean fits = value == null
                || type == Object.class
                || type == value.getClass()
                || (type == long.class && value instanceof Long);
        return fits ? value : json.read(Json.tree(value), type);
    }
}
