package io.millrace.localhub.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.millrace.common.internal.Durations;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An object in the config file. Letter case makes no difference to a member's name. A mistake is an {@link
 * IllegalArgumentException} that says where it is, and quotes no value that could be a key.
 */
record Section(String place, JsonNode json) {
    /** Refuses any other member, since a slip in a name would otherwise switch a rule off unnoticed. */
    Section only(String... names) {
        Set<String> seen = new HashSet<>();
        if (!json.isObject()) {
            throw mistake("", "must be an object");
        }
        json.fieldNames().forEachRemaining(member -> {
            if (Stream.of(names).noneMatch(member::equalsIgnoreCase)) {
                throw mistake(member, "is not known. Here there may be " + String.join(", ", names));
            }
            if (!seen.add(member.toLowerCase(Locale.ROOT))) {
                throw mistake(member, "is there twice");
            }
        });
        return this;
    }

    Optional<Section> section(String name) {
        return json.properties().stream()
                .filter(member -> member.getKey().equalsIgnoreCase(name)
                        && !member.getValue().isNull())
                .findFirst()
                .map(member -> new Section(path(name), member.getValue()));
    }

    List<Section> list(String name) {
        JsonNode array = value(name, JsonNode::isArray, "a list").orElse(JsonNodeFactory.instance.arrayNode());
        return IntStream.range(0, array.size())
                .mapToObj(i -> new Section(path(name) + "[" + i + "]", array.get(i)))
                .toList();
    }

    List<String> texts(String name) {
        return list(name).stream()
                .map(element -> Optional.ofNullable(element.json.textValue())
                        .map(String::strip)
                        .orElseThrow(() -> element.mistake("", "must be text")))
                .toList();
    }

    Optional<String> text(String name) {
        return value(name, found -> found.isTextual() && !found.textValue().isBlank(), "text")
                .map(JsonNode::textValue);
    }

    String required(String name) {
        return text(name).orElseThrow(() -> mistake(name, "is missing"));
    }

    /** The emulator's file has some numbers as text. */
    Optional<Integer> number(String name, int least, int most) {
        return value(
                        name,
                        found -> found.asText().matches("\\d{1,9}") && found.asInt() >= least && found.asInt() <= most,
                        "a number from " + least + " to " + most)
                .map(JsonNode::asInt);
    }

    boolean flag(String name) {
        return value(name, JsonNode::isBoolean, "true or false")
                .map(JsonNode::booleanValue)
                .orElse(false);
    }

    Optional<Duration> duration(String name) {
        return value(
                        name,
                        found -> Durations.parse(found.asText())
                                .filter(Duration::isPositive)
                                .isPresent(),
                        "a duration such as 30s, 15m or 7d")
                .flatMap(found -> Durations.parse(found.asText()));
    }

    /** Adds the place to what something else has found wrong. */
    <T> T checked(Supplier<T> make) {
        try {
            return make.get();
        } catch (IllegalArgumentException wrong) {
            throw new IllegalArgumentException(place + ": " + wrong.getMessage(), wrong);
        }
    }

    IllegalArgumentException mistake(String name, String problem) {
        return new IllegalArgumentException(
                (path(name).isEmpty() ? "The whole file" : path(name)) + " " + problem + ".");
    }

    private Optional<JsonNode> value(String name, Predicate<JsonNode> valid, String expected) {
        Optional<JsonNode> found = section(name).map(Section::json);
        if (found.isPresent() && !valid.test(found.get())) {
            throw mistake(name, "must be " + expected);
        }
        return found;
    }

    private String path(String name) {
        return place.isEmpty() || name.isEmpty() ? place + name : place + "." + name;
    }
}
