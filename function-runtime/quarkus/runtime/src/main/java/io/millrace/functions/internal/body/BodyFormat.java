package io.millrace.functions.internal.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.millrace.spi.FunctionContext;
import io.quarkus.jackson.ObjectMapperCustomizer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads bodies and blobs as bytes, text or JSON. Any thread may use it, and the readers that it gives. */
public final class BodyFormat {

    private final ObjectMapper json;

    /** Derives a mapper from the app's, which stays as it is. What {@code customizers} choose wins over our rules. */
    public BodyFormat(ObjectMapper app, List<ObjectMapperCustomizer> customizers) {
        // The app's mapper cannot tell a choice from a default, but a blank one that starts with our rules can.
        ObjectMapper chosen = JsonMapper.builder()
                .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS, MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .build();
        customizers.forEach(customizer -> customizer.customize(chosen));

        json = app.copy();
        json.getFactory().setRecyclerPool(new Buffers());
        for (var feature : List.of(
                DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)) {
            json.configure(feature, chosen.isEnabled(feature));
        }
        MapperFeature enums = MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS;
        json.setConfig(json.getDeserializationConfig().with(enums, chosen.isEnabled(enums)));
        JsonParser.Feature notANumber = JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature();
        json.configure(notANumber, chosen.isEnabled(notANumber));
        json.registerModule(new SimpleModule("millrace-bodies")
                .setDeserializerModifier(
                        new Rules(chosen.isEnabled(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES))));
    }

    /** It writes as the app's own mapper does. */
    public ObjectMapper writer() {
        return json;
    }

    /** Its errors are fit for a dead letter. */
    public FunctionContext.Reader reader(Type declared) {
        JavaType type = json.constructType(declared);
        if (type.hasRawClass(byte[].class)) {
            return body -> body;
        }
        if (type.hasRawClass(String.class)) {
            return BodyFormat::text;
        }
        ObjectReader reader = json.readerFor(type);
        return body -> {
            try (JsonParser parser = reader.createParser(body)) {
                return value(parser, reader, type);
            } catch (JsonProcessingException bad) {
                throw BodyErrors.explain(bad, type);
            }
        };
    }

    /** Finds the member at a JSON pointer. A body that is not JSON has none, and null counts as none. */
    public Function<byte[], Optional<JsonNode>> member(String pointer) {
        JsonPointer path = JsonPointer.compile(pointer);
        ObjectReader trees = json.readerFor(JsonNode.class);
        return body -> {
            try (JsonParser parser = trees.createParser(body)) {
                // Most bodies have the exact names, and those are found without reading the rest.
                JsonNode found = MemberNames.moveTo(parser, path)
                        ? trees.readValue(parser)
                        : MemberNames.find(trees.readTree(body), path);
                return Optional.ofNullable(found).filter(value -> !value.isNull() && !value.isMissingNode());
            } catch (IOException notJson) {
                return Optional.empty();
            }
        };
    }

    /** The elements of the array at a JSON pointer, each as JSON with all of its digits. It stops at one more than {@code most}. */
    public List<byte[]> elements(byte[] body, String pointer, int most) throws IOException {
        List<byte[]> elements = new ArrayList<>();

        try (JsonParser parser = json.createParser(body)) {
            boolean exact = MemberNames.moveTo(parser, JsonPointer.compile(pointer));
            JsonNode loose =
                    exact ? MissingNode.getInstance() : MemberNames.find(exactTree(body), JsonPointer.compile(pointer));
            if (loose.isArray()) {
                return elements(json.writeValueAsBytes(loose), "", most);
            }
            if (!exact || !parser.isExpectedStartArrayToken()) {
                throw new BadBodyException(
                        "The body has no array at '%s'. Send one there, or change the trigger's 'split'."
                                .formatted(pointer.isEmpty() ? "/" : pointer));
            }
            while (elements.size() <= most && parser.nextToken() != JsonToken.END_ARRAY) {
                ByteArrayOutputStream element = new ByteArrayOutputStream();
                try (JsonGenerator out = json.getFactory()
                        .createGenerator(element)
                        .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS.mappedFeature())) {
                    out.copyCurrentStructureExact(parser);
                }
                elements.add(element.toByteArray());
            }
            while (elements.size() <= most && !parser.getParsingContext().inRoot()) {
                parser.nextToken();
            }
            if (elements.size() <= most && parser.nextToken() != null) {
                throw new BadBodyException(
                        "The body holds several JSON values, so it cannot be split. Send each as an event.");
            }
        } catch (JsonProcessingException bad) {
            throw BodyErrors.explain(bad, json.constructType(List.class));
        }
        return elements;
    }

    private JsonNode exactTree(byte[] body) throws IOException {
        return json.reader()
                .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .readTree(body);
    }

    private static Object value(JsonParser parser, ObjectReader reader, JavaType type) throws IOException {
        JsonToken first = parser.nextToken();
        if (first == null) {
            throw new BadBodyException(
                    "The body is empty, but the function takes JSON for " + BodyErrors.name(type) + ".");
        }
        boolean many = type.isArrayType() || type.isCollectionLikeType();
        Object value = reader.readValue(
                many && (first == JsonToken.START_OBJECT || first.isNumeric()) ? asArray(parser) : parser);
        if (parser.nextToken() != null) {
            throw new BadBodyException(
                    "The body holds several JSON values. Take %s[] to get them all.".formatted(BodyErrors.name(type)));
        }
        if (value == null) {
            throw new BadBodyException("The body is null, which a function cannot take.");
        }
        return value;
    }

    /** One value on each line, as Stream Analytics writes them, is as good as an array. */
    private static JsonParser asArray(JsonParser lines) throws IOException {
        TokenBuffer array = new TokenBuffer(lines);
        array.writeStartArray();
        do {
            array.copyCurrentStructure(lines);
        } while (lines.nextToken() != null);
        array.writeEndArray();
        return array.asParser(lines);
    }

    private static String text(byte[] body) throws IOException {
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
        } catch (CharacterCodingException notUtf8) {
            throw notText();
        }
        // UTF-16 with no byte-order mark is valid UTF-8, but for a NUL beside each letter. A C string may end in some.
        int nul = text.indexOf(0);
        if (nul >= 0 && (nul < 2 || text.chars().skip(nul).anyMatch(c -> c != 0))) {
            throw notText();
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private static IOException notText() {
        return new BadBodyException(
                "The body is not UTF-8 text. It may be UTF-16, another encoding, or binary. Send UTF-8, or take byte[].");
    }

    /** Puts our checks around Jackson's own deserializers. One that the app has registered is left alone. */
    private static final class Rules extends BeanDeserializerModifier {
        private final boolean looseNames;

        Rules(boolean looseNames) {
            this.looseNames = looseNames;
        }

        @Override
        public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription type, JsonDeserializer<?> usual) {
            if (!usual.getClass().getName().startsWith("com.fasterxml.")) {
                return usual;
            }
            if (TimeDeserializer.TYPES.contains(type.getBeanClass())) {
                return new TimeDeserializer(usual);
            }
            if (usual.logicalType() == LogicalType.Integer) {
                return new WholeNumberDeserializer(usual);
            }
            return usual instanceof BeanDeserializerBase && Members.areFixed(config, type)
                    ? new MembersDeserializer(usual, type, looseNames)
                    : usual;
        }
    }
}
