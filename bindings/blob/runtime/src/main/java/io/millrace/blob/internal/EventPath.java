package io.millrace.blob.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.api.Event;
import io.millrace.functions.internal.DecodedEvent;
import io.millrace.functions.internal.body.MemberNames;
import io.millrace.spi.Binding;
import io.millrace.spi.FunctionContext;
import java.io.IOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The path of a blob for a call's events. It depends on nothing else, so a retry gives the same. */
public record EventPath(Template template, FunctionContext function) {
    private static final ObjectMapper JSON = new ObjectMapper();
    public static final String PARTITION = "partition";
    public static final String SEQUENCE = "sequence";
    public static final String KEY = "key";

    private static final String BODY = "body.";

    static EventPath of(Binding binding, FunctionContext function) {
        return new EventPath(template(binding, function.name()), function);
    }

    /** A binding's path. */
    public static Template template(Binding binding, String function) {
        String path = binding.attribute("value");
        try {
            return Template.ofPath(path);
        } catch (IllegalArgumentException bad) {
            throw new IllegalArgumentException(
                    "The blob path '%s' of %s %s.".formatted(path, function, bad.getMessage()), bad);
        }
    }

    /** Empty unless the expression is a date. A bad pattern throws {@link IllegalArgumentException}. */
    public static Optional<DateTimeFormatter> dateFormat(String expression) {
        return expression.equals("date") || expression.startsWith("date:")
                ? Optional.of(DateTimeFormatter.ofPattern(
                                expression.equals("date") ? "uuuu-MM-dd" : expression.substring("date:".length()),
                                Locale.ROOT)
                        .withZone(ZoneOffset.UTC))
                : Optional.empty();
    }

    /** The names that lead to a member of the body. */
    public static List<String> member(String expression) {
        return List.of(
                (isMarkedAsMember(expression) ? expression.substring(BODY.length()) : expression).split("\\.", -1));
    }

    public static boolean isMarkedAsMember(String expression) {
        return expression.startsWith(BODY);
    }

    String of(List<? extends Event<?>> events, @Nullable String key) {
        Event<?> first = events.getFirst();
        if (key != null
                && !first.partitionKey().equals(Optional.of(key))
                && template.expressions().contains(SEQUENCE)
                && !template.expressions().contains(PARTITION)) {
            throw new IllegalArgumentException(
                    "An output with a key of its own could replace one from another partition. Add {partition} to the blob path.");
        }
        return template.expand(expression -> switch (expression) {
            case PARTITION -> Template.escape(first.partition());
            // After a crash, batches may be cut elsewhere, and a shorter one must not replace a longer.
            case SEQUENCE ->
                first.sequenceNumber()
                        + (function.batch()
                                ? "-" + events.getLast().sequenceNumber()
                                : first instanceof DecodedEvent<?> split && split.part() > 0 ? "." + split.part() : "");
            case KEY ->
                Template.escape(Optional.ofNullable(key)
                        .orElseThrow(() -> new IllegalArgumentException("The blob path has {key}, but "
                                + (function.batch()
                                        ? "the batch's events share no partition key. Return OutputEvents with their keys."
                                        : "the event has no partition key."))));
            default ->
                dateFormat(expression)
                        .map(format -> format.format(first.enqueuedTime()))
                        .orElseGet(() -> Template.escape(memberOf(first, expression)));
        });
    }

    private String memberOf(Event<?> event, String expression) {
        JsonNode value = tree(event.body());
        for (String name : member(expression)) {
            value = MemberNames.member(value, name);
        }
        if (!value.isValueNode() || value.isNull()) {
            throw new IllegalArgumentException(
                    "The blob path has {" + expression + "}, but the body has no such text or number.");
        }
        return value.asText();
    }

    private JsonNode tree(Object body) {
        try {
            return JSON.readTree(function.encode(body).bytes());
        } catch (IOException notJson) {
            return JSON.missingNode();
        }
    }
}
