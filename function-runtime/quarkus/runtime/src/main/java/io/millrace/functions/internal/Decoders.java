package io.millrace.functions.internal;

import io.millrace.api.Decoder;
import io.millrace.api.Event;
import io.millrace.functions.internal.body.BodyFormat;
import io.millrace.spi.FunctionContext;
import io.quarkus.arc.Arc;
import io.quarkus.arc.InstanceHandle;
import io.quarkus.arc.impl.ParameterizedTypeImpl;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;

/** Chooses how bodies become the type that a function takes. */
final class Decoders {
    /** Leaves a body as it was sent, gzip or not. */
    static final Decoder<byte[]> RAW = Event::body;

    private Decoders() {}

    static Decoder<?> forType(Type type, BodyFormat format) {
        if (type instanceof ParameterizedType generic && generic.getRawType() == Optional.class) {
            Decoder<?> present = forType(BeanMethod.argumentOf(generic, 0), format);
            return event -> event.body().length == 0 ? Optional.empty() : Optional.of(present.decode(event));
        }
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
        FunctionContext.Reader reader = format.reader(type);
        return event -> reader.read(event.body());
    }
}
