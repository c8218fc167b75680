package io.millrace.azure.internal.http;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An ASP.NET route template, such as {@code orders/{id:int}/{*rest}}. Letter case makes no difference to its fixed parts. */
public final class Route {
    private static final int MAX_LENGTH = 500;
    private static final Pattern TOKEN =
            Pattern.compile("(/)|\\{((?:[^{}]|\\{\\{|}}(?=[^/]*}|.*\\)))++)}|([^/{}]+)|(.)");
    private static final Pattern PARAMETER =
            Pattern.compile("(\\*{0,2})([\\w-]+)((?::\\w+(?:\\(.*\\))?)*+)(?:=(.*)|(\\?))?");
    private static final Pattern CONSTRAINT = Pattern.compile(":(\\w+)(?:\\((.*?)\\)(?=:\\w|$))?");

    /** Of two routes that match a path, the one with a fixed segment where they first differ wins, and then the one with a constraint. */
    static final Comparator<Route> MOST_SPECIFIC_FIRST = Comparator.comparing(
            route -> route.segments.stream().map(Segment::rank).collect(joining()));

    /** Text in which a segment's parameters are set, or one of those. */
    private sealed interface Piece {}

    private record Literal(String text) implements Piece {}

    /** {@code absent} is its value if the path ends before it, and null if it has none then. */
    private record Parameter(
            String name,
            boolean takesTheRest,
            boolean optional,
            @Nullable String absent,
            List<Predicate<String>> constraints)
            implements Piece {
        boolean accepts(String value, Map<String, String> into) {
            into.put(name, value);
            return constraints.stream().allMatch(constraint -> constraint.test(value));
        }
    }

    private record Segment(List<Piece> pieces) {
        Optional<Parameter> alone() {
            return pieces.size() == 1 && pieces.getFirst() instanceof Parameter parameter
                    ? Optional.of(parameter)
                    : Optional.empty();
        }

        String rank() {
            return alone().map(parameter -> Integer.toString((parameter.takesTheRest() ? 4 : 2)
                            + (parameter.constraints().isEmpty() ? 1 : 0)))
                    .orElse(pieces.size() == 1 ? "0" : "1");
        }

        /** From the right, as ASP.NET does, so that {@code {name}.{type}} splits at the last dot. */
        boolean matches(String text, Map<String, String> into) {
            int end = text.length();
            for (int i = pieces.size() - 1; i >= 0; i--) {
                int start = pieces.get(i) instanceof Literal literal
                        ? end - literal.text().length()
                        : startOfValue(text, i, end);
                boolean fits = start >= 0
                        && switch (pieces.get(i)) {
                            case Literal literal -> text.regionMatches(true, start, literal.text(), 0, end - start);
                            case Parameter parameter ->
                                start < end && parameter.accepts(text.substring(start, end), into);
                        };
                if (!fits) {
                    return false;
                }
                end = start;
            }
            return end == 0;
        }

        private int startOfValue(String text, int piece, int end) {
            if (piece == 0) {
                return 0;
            }
            String before = ((Literal) pieces.get(piece - 1)).text();
            int start = piece == 1 ? before.length() : end - 1;
            while (start >= 0 && !text.regionMatches(true, start - before.length(), before, 0, before.length())) {
                start--;
            }
            return start;
        }
    }

    private final String text;
    private final List<Segment> segments = new ArrayList<>();

    /** Throws {@link IllegalArgumentException} with the end of a sentence about the text. */
    public Route(String text) {
        this.text = ("/" + text).replaceFirst("^/+", "/");
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("is over " + MAX_LENGTH + " characters long");
        }
        List<Piece> pieces = new ArrayList<>();
        for (Matcher token = TOKEN.matcher(text + "/"); token.find(); ) {
            if (token.group(4) != null) {
                throw new IllegalArgumentException(
                        "has a brace at character " + (token.start() + 1) + " that belongs to no parameter");
            } else if (token.group(1) == null) {
                pieces.add(
                        token.group(3) != null
                                ? new Literal(token.group(3))
                                : parameter(token.group(2).replace("{{", "{").replace("}}", "}")));
            } else if (!pieces.isEmpty()) {
                add(new Segment(List.copyOf(pieces)));
                pieces.clear();
            }
        }
    }

    /** The values of its parameters, if it matches a path with these decoded segments. */
    public Optional<Map<String, String>> match(List<String> path) {
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < segments.size(); i++) {
            Parameter alone = segments.get(i).alone().orElse(null);
            if (i >= path.size()) {
                if (alone == null || !alone.optional()) {
                    return Optional.empty();
                }
                Optional.ofNullable(alone.absent()).ifPresent(value -> values.put(alone.name(), value));
            } else if (alone != null && alone.takesTheRest()) {
                return Optional.of(values)
                        .filter(unused -> alone.accepts(
                                String.join("/", path.subList(segments.size() - 1, path.size())), values));
            } else if (!segments.get(i).matches(path.get(i), values)) {
                return Optional.empty();
            }
        }
        return path.size() > segments.size() ? Optional.empty() : Optional.of(values);
    }

    @Override
    public String toString() {
        return text;
    }

    private void add(Segment segment) {
        if (!segments.isEmpty()
                && segments.getLast().alone().filter(Parameter::takesTheRest).isPresent()) {
            throw new IllegalArgumentException("goes on after a parameter that takes the rest of the path");
        }
        List<Piece> pieces = segment.pieces();
        for (int i = 0; pieces.size() > 1 && i < pieces.size(); i++) {
            if (pieces.get(i) instanceof Parameter parameter
                    && (parameter.optional() || (i > 0 && pieces.get(i - 1) instanceof Parameter))) {
                throw new IllegalArgumentException(
                        "has a parameter '" + parameter.name() + "' that needs a segment to itself");
            }
        }
        segments.add(segment);
    }

    private static Parameter parameter(String text) {
        Matcher parts = PARAMETER.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("has {" + text + "}, which is no parameter");
        }
        boolean rest = !parts.group(1).isEmpty();
        return new Parameter(
                parts.group(2),
                rest,
                rest || parts.group(4) != null || parts.group(5) != null,
                parts.group(4),
                CONSTRAINT
                        .matcher(parts.group(3))
                        .results()
                        .map(found -> Constraints.named(
                                found.group(1),
                                requireNonNullElse(found.group(2), "")
                                        .replace("[[", "[")
                                        .replace("]]", "]")))
                        .toList());
    }
}
