package io.millrace.functions.internal;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.functions.internal.body.BodyFormat;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;

/** A trigger's {@code when}: that what is at some place of an event, as text, is this value. */
public record Condition(KeyExpression place, String value) {
    public static Optional<Condition> parse(String text) {
        String[] parts = text.split("=", 2);
        return parts.length < 2 || parts[0].isEmpty()
                ? Optional.empty()
                : KeyExpression.parse(parts[0]).map(place -> new Condition(place, parts[1]));
    }

    /** Empty for a method that takes every event. */
    static Optional<Condition> of(FunctionDescription method) {
        return parse(AppSettings.resolve(method.trigger()).attribute("when"));
    }

    boolean inBody() {
        return place.place() == KeyExpression.Place.BODY;
    }

    /** An event that cannot be read is not passed over. Its call will find out why, and make a dead letter of it. */
    Predicate<Incoming> test(BodyFormat format, Gzip gzip) {
        KeyExpression.Lookup lookup = place.lookup(format, gzip);
        return event -> {
            try {
                return value.equals(lookup.text(event).orElse(null));
            } catch (IOException | RuntimeException unreadable) {
                return true;
            }
        };
    }
}
