package io.millrace.functions.internal.body;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.util.regex.Pattern;

/** Words what is wrong with a body, for a dead letter. */
final class BodyErrors {
    private static final Pattern NO_VALUE =
            Pattern.compile("FAIL_ON_NULL_FOR_PRIMITIVES|Cannot coerce (empty|blank) String");

    /** Jackson's hints are about its own settings, and its positions about its own parser. */
    private static final Pattern NOISE =
            Pattern.compile(" \\((but (could|might) if|start marker at|no Creators)[^\\n]*|: enable `[^\\n]*");

    private BodyErrors() {}

    static JsonMappingException at(JsonParser parser, String problem) {
        return JsonMappingException.from(parser, problem);
    }

    static String noValue(Class<?> primitive) {
        return "It is missing or null, and no %s can be. If it is optional, box it: make it %s."
                .formatted(primitive, ClassUtil.wrapperType(primitive).getSimpleName());
    }

    static String name(JavaType type) {
        return type.getRawClass().getSimpleName();
    }

    /** The result has no cause, since that would be shown in its place. An error of the app's own code keeps its cause. */
    static IOException explain(JsonProcessingException bad, JavaType type) {
        String problem = NOISE.matcher(String.valueOf(bad.getOriginalMessage())).replaceAll("");
        if (bad instanceof MismatchedInputException mismatch
                && mismatch.getTargetType() != null
                && mismatch.getTargetType().isPrimitive()
                && NO_VALUE.matcher(problem).find()) {
            problem = noValue(mismatch.getTargetType());
        }
        String path = bad instanceof JsonMappingException mapping
                ? mapping.getPath().stream()
                        .map(step -> "/" + (step.getFieldName() == null ? step.getIndex() : step.getFieldName()))
                        .collect(joining())
                : "";
        String place = bad instanceof StreamReadException || bad.getCause() instanceof JsonParseException
                ? "The body is not JSON"
                : "The body is no " + name(type);
        return new BadBodyException(
                place + (path.isEmpty() ? "" : ", at " + path) + ": " + problem,
                bad instanceof ValueInstantiationException ? bad.getCause() : null);
    }
}
