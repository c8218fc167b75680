package io.millrace.azure.internal.reader;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.AnnotationValue;

/** Reads the attributes of Microsoft's annotations. Their classes may be missing or of any version, so the defaults are given here. */
final class Attributes {
    private static final Pattern APP_SETTING = Pattern.compile("%([\\w.:-]+)%");

    private Attributes() {}

    /** The first of these names that is given, with each {@code %SETTING%} in our own form; or empty. */
    static String text(AnnotationInstance annotation, String... names) {
        return APP_SETTING
                .matcher(raw(annotation, names))
                .replaceAll(
                        found -> Matcher.quoteReplacement("${" + found.group(1).replace(":", "__") + "}"));
    }

    static String or(String absent, AnnotationInstance annotation, String... names) {
        String text = text(annotation, names);
        return text.isEmpty() ? absent : text;
    }

    /** The same as it was written, where a percent sign is no setting. */
    static String raw(AnnotationInstance annotation, String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.ofNullable(annotation.value(name)))
                .map(value -> value.kind() == AnnotationValue.Kind.ARRAY
                        ? String.join(",", value.asEnumArray())
                        : value.value().toString())
                .findFirst()
                .orElse("");
    }
}
