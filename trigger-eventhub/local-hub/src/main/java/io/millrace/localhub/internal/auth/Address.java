package io.millrace.localhub.internal.auth;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A path in a namespace, in lower case. Clients write it bare, with a leading slash, or as a whole URI. */
public record Address(List<String> parts) {
    private static final Pattern AUTHORITY = Pattern.compile("^[a-z]+://[^/]*");

    public static Address parse(String text) {
        String path = AUTHORITY.matcher(text.toLowerCase(Locale.ROOT)).replaceFirst("");
        return new Address(
                Arrays.stream(path.split("/")).filter(part -> !part.isEmpty()).toList());
    }

    /** Whether the parts are these, where {@code *} stands for any. */
    public boolean matches(String... pattern) {
        return parts.size() == pattern.length
                && IntStream.range(0, pattern.length)
                        .allMatch(i -> pattern[i].equals("*") || pattern[i].equals(parts.get(i)));
    }

    public String part(int index) {
        return parts.get(index);
    }

    boolean contains(Address other) {
        return other.parts.size() >= parts.size()
                && other.parts.subList(0, parts.size()).equals(parts);
    }

    @Override
    public String toString() {
        return String.join("/", parts);
    }
}
