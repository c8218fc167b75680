package io.millrace.azure.deployment.internal;

import io.millrace.azure.internal.TriggerMetadata;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.Type;
import org.jspecify.annotations.Nullable;

/** Checks the names in {@code @BindingName} and in {@code {expressions}}. */
record MetadataNames(boolean many, Type body, IndexView index) {
    private static final DotName SERIALIZED_NAME = DotName.createSimple("com.google.gson.annotations.SerializedName");

    /** The fix, if a name is wrong. With one event, a member of the body is a name too. */
    Optional<String> check(String name) {
        List<String> valid = Stream.concat(
                        TriggerMetadata.OF_AN_EVENT.stream().map(each -> many ? each + TriggerMetadata.ARRAY : each),
                        TriggerMetadata.OF_THE_PARTITION.stream())
                .toList();
        if (valid.contains(name) || (!many && declares(name))) {
            return Optional.empty();
        }
        Optional<String> meant = valid.stream()
                .filter(each -> resembles(stem(each), stem(name)))
                .min(Comparator.comparing(each -> !stem(each).equals(stem(name))));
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
                ? index.getClassByName(body.name())
                : null;
    }

    private boolean declares(String name) {
        return Stream.iterate(
                        bodyClass(),
                        Objects::nonNull,
                        type -> type.superName() == null ? null : index.getClassByName(type.superName()))
                .flatMap(type -> type.fields().stream())
                .anyMatch(field -> name.equals(
                        field.hasAnnotation(SERIALIZED_NAME)
                                ? field.annotation(SERIALIZED_NAME).value().asString()
                                : field.name()));
    }

    private static String stem(String name) {
        return name.toLowerCase(Locale.ROOT).replaceFirst("array$", "");
    }

    /** Whether they differ only in one place, by up to three letters. */
    private static boolean resembles(String one, String other) {
        int shorter = Math.min(one.length(), other.length());
        int head = 0;
        while (head < shorter && one.charAt(head) == other.charAt(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter
                && one.charAt(one.length() - 1 - tail) == other.charAt(other.length() - 1 - tail)) {
            tail++;
        }
        return Math.max(one.length(), other.length()) - head - tail <= Math.min(3, shorter / 3);
    }
}
