package io.millrace.azure.internal.reader;

import io.millrace.azure.internal.TriggerMetadata;
import io.millrace.azure.internal.http.HttpFunctions;
import io.millrace.common.internal.Spelling;
import io.millrace.queue.internal.QueueSource;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.Type;
import org.jspecify.annotations.Nullable;

/** Checks the names in {@code @BindingName} and in {@code {expressions}}. */
record MetadataNames(String trigger, boolean many, Type body, Function<DotName, @Nullable ClassInfo> classes) {
    private static final DotName SERIALIZED_NAME = DotName.createSimple("com.google.gson.annotations.SerializedName");

    /** The fix, if a name is wrong. With one event, a member of the body is a name too. */
    Optional<String> check(String name) {
        if (trigger.equals(HttpFunctions.KIND)) {
            // Any name may come in its query.
            return Optional.empty();
        }
        List<String> valid = trigger.equals(QueueSource.KIND)
                ? TriggerMetadata.OF_A_MESSAGE
                : Stream.concat(
                                TriggerMetadata.OF_AN_EVENT.stream()
                                        .map(each -> many ? each + TriggerMetadata.ARRAY : each),
                                TriggerMetadata.OF_THE_PARTITION.stream())
                        .toList();
        if (valid.contains(name) || (!many && declares(name))) {
            return Optional.empty();
        }
        Optional<String> meant = Spelling.nearest(
                        stem(name), valid.stream().map(MetadataNames::stem).toList())
                .flatMap(found ->
                        valid.stream().filter(each -> stem(each).equals(found)).findFirst());
        if (meant.isPresent() || many || bodyClass() != null) {
            return Optional.of(meant.map(each -> "Write \"" + each + "\"")
                    .orElse("Use one of " + String.join(", ", valid) + (many ? "" : ", or a field of its body")));
        }
        System.getLogger("io.millrace.function")
                .log(
                        Level.WARNING,
                        "@BindingName(\"" + name
                                + "\") is no metadata, so it is taken from each body's member of that name.");
        return Optional.empty();
    }

    /** The class of the body, if it is one of the app's whose fields say what its JSON has. */
    private @Nullable ClassInfo bodyClass() {
        return body.kind() == Type.Kind.CLASS && !body.name().toString().matches("(java|com\\.google)\\..*")
                ? classes.apply(body.name())
                : null;
    }

    private boolean declares(String name) {
        return Stream.iterate(
                        bodyClass(),
                        Objects::nonNull,
                        type -> type.superName() == null ? null : classes.apply(type.superName()))
                .flatMap(type -> type.fields().stream())
                .anyMatch(field -> name.equals(
                        field.hasAnnotation(SERIALIZED_NAME)
                                ? field.annotation(SERIALIZED_NAME).value().asString()
                                : field.name()));
    }

    private static String stem(String name) {
        return name.toLowerCase(Locale.ROOT).replaceFirst("array$", "");
    }
}
