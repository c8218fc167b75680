package io.millrace.blob.internal;

import static java.util.stream.Collectors.joining;

import io.millrace.access.internal.Settings;
import io.millrace.store.internal.Blobs;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A text with {@code {expressions}}. Doubled braces stand for themselves. */
public record Template(List<Part> parts) {
    private static final Pattern TOKEN = Pattern.compile("\\{\\{|}}|\\{([^{}]+)}|[^{}]+|([{}])");

    public record Part(String text, boolean isExpression) {}

    /** Throws {@link IllegalArgumentException} with the end of a sentence about the text. */
    public static Template parse(String text) {
        List<Part> parts = new ArrayList<>();
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            if (token.group(2) != null) {
                throw new IllegalArgumentException(
                        "has a brace at character " + (token.start() + 1) + " that belongs to no expression");
            }
            boolean doubled = token.group().equals("{{") || token.group().equals("}}");
            parts.add(
                    token.group(1) == null
                            ? new Part(doubled ? token.group().substring(1) : token.group(), false)
                            : new Part(token.group(1), true));
        }
        return new Template(parts);
    }

    /** Parses {@code container/name}, where no event has a say in the container. */
    public static Template ofPath(String text) {
        Template template = parse(text);
        if (text.indexOf('/') < 0 || text.substring(0, text.indexOf('/')).contains("{")) {
            throw new IllegalArgumentException("does not start with a container's name and a slash");
        }
        try {
            Blobs.checked(template.expand(expression -> "x"));
        } catch (Blobs.Refused bad) {
            throw new IllegalArgumentException(
                    "needs a container of 3 to 63 lower-case letters, digits and hyphens, and a name with no empty part",
                    bad);
        }
        return template;
    }

    /** A text as the build can check it: each {@code ${setting}} is a stand-in, for a container and a name if it is the whole. */
    public static String withoutSettings(String text) {
        return Settings.PLACEHOLDER
                .matcher(text)
                .replaceAll(found ->
                        found.start() == 0 && text.indexOf('/', found.end()) < 0 ? "setting/setting" : "setting");
    }

    /** Makes a value from an event one plain piece of a name. Different values stay different. */
    public static String escape(String value) {
        if (value.isEmpty()) {
            throw new IllegalArgumentException("An empty value cannot be part of a blob's name.");
        }
        StringBuilder piece = new StringBuilder();
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            // Dots at either end could join their neighbours to make "..", and the service drops a last one.
            boolean unsafe = c == '/'
                    || c == '\\'
                    || c == '%'
                    || Character.isISOControl(c)
                    || (c == '.' && (i == 0 || i == value.length() - 1));
            piece.append(unsafe ? "%" + HexFormat.of().withUpperCase().toHexDigits((byte) c) : String.valueOf(c));
        }
        return piece.toString();
    }

    /** The same, but a value that is a harmless path below the folder stays as it is. */
    public static String escapeUnlessPlain(String value) {
        boolean plain = Stream.of(value.split("/", -1))
                .allMatch(part -> !part.isEmpty() && escape(part).equals(part.replace("%", "%25")));
        return plain ? value : escape(value);
    }

    public List<String> expressions() {
        return parts.stream().filter(Part::isExpression).map(Part::text).toList();
    }

    public String expand(UnaryOperator<String> value) {
        return parts.stream()
                .map(part -> part.isExpression() ? value.apply(part.text()) : part.text())
                .collect(joining());
    }
}
