package io.millrace.messaging.deployment.internal;

import static java.util.stream.Collectors.joining;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.jandex.AnnotationTarget;
import org.jboss.jandex.ArrayType;
import org.jboss.jandex.DotName;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.PrimitiveType;
import org.jboss.jandex.Type;

/** Finds the type that the app takes a channel's payloads as. */
final class PayloadTypes {
    private static final DotName INCOMING = DotName.createSimple(Incoming.class);
    private static final DotName CHANNEL = DotName.createSimple(Channel.class);
    private static final Type BYTES = ArrayType.create(PrimitiveType.BYTE, 1);

    /** What holds payloads, with their type as its first argument. */
    private static final Pattern CARRIER = Pattern.compile(
            ".*\\.(Message|Multi|Flow\\$(Publisher|Subscriber|Processor)|(Publisher|Subscriber|Processor)(Builder)?)");

    private PayloadTypes() {}

    static Type of(String channel, IndexView index) {
        Set<Type> types = Stream.concat(
                        index.getAnnotationsWithRepeatable(INCOMING, index).stream(),
                        index.getAnnotations(CHANNEL).stream())
                .filter(annotation -> annotation.value().asString().equals(channel))
                .map(annotation -> payload(declared(annotation.target())))
                .collect(Collectors.toSet());
        if (types.size() > 1) {
            throw new ConfigurationException(
                    "The channel '%s' is read as several types, %s. Have all of its consumers take the same."
                            .formatted(channel, types));
        }
        return types.stream().findFirst().orElse(BYTES);
    }

    /** As Jackson's type factory parses it. */
    static String canonical(Type type) {
        return type.kind() == Type.Kind.PARAMETERIZED_TYPE
                ? type.asParameterizedType().arguments().stream()
                        .map(PayloadTypes::canonical)
                        .collect(joining(",", type.name() + "<", ">"))
                : type.name().toString();
    }

    private static Type declared(AnnotationTarget target) {
        return switch (target.kind()) {
            case FIELD -> target.asField().type();
            case METHOD_PARAMETER -> target.asMethodParameter().type();
            default ->
                target.asMethod().parametersCount() > 0
                        ? target.asMethod().parameterType(0)
                        : target.asMethod().returnType();
        };
    }

    private static Type payload(Type type) {
        String name = type.name().toString();
        if (name.matches("(org\\.eclipse|io\\.smallrye|java\\.util|org\\.reactivestreams)\\..*")
                && CARRIER.matcher(name).matches()) {
            return type.kind() == Type.Kind.PARAMETERIZED_TYPE
                    ? payload(type.asParameterizedType().arguments().getFirst())
                    : BYTES;
        }
        return type.kind() == Type.Kind.WILDCARD_TYPE && type.name().equals(DotName.OBJECT_NAME) ? BYTES : type;
    }
}
