package io.millrace.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.millrace.api.Decoder;
import io.millrace.api.Event;
import io.quarkus.arc.Arc;
import io.quarkus.arc.InstanceHandle;
import io.quarkus.arc.impl.ParameterizedTypeImpl;
import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;

/** Chooses how bodies become the type that a function takes. */
final class Decoders {
    /** Leaves a body as it was sent, gzip or not. */
    static final Decoder<byte[]> RAW = Event::body;

    private Decoders() {}

    static Decoder<?> forType(Type type, ObjectMapper json) {
        List<InstanceHandle<Decoder<?>>> beans =
                Arc.container().listAll(new ParameterizedTypeImpl(Decoder.class, type));
        if (beans.size() > 1) {
            throw new IllegalStateException("Several beans are a Decoder<" + type.getTypeName() + ">. Keep one.");
        }
        if (!beans.isEmpty()) {
            return beans.getFirst().get();
        }
        if (type.equals(byte[].class)) {
            return RAW;
        }
        if (type.equals(String.class)) {
            return Decoders::text;
        }
        // A body with several JSON values must not lose all but the first.
        ObjectReader reader =
                json.readerFor(json.constructType(type)).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        return event -> {
            if (event.body().length == 0) {
                throw new IOException("The body is empty, but the function takes JSON for " + type.getTypeName() + ".");
            }
            return reader.readValue(event.body());
        };
    }

    private static String text(Event<byte[]> event) throws IOException {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(event.body())).toString();
        } catch (CharacterCodingException e) {
            throw new IOException("The body is not UTF-8 text. Have the function take byte[] to read it.", e);
        }
    }
}
