package io.millrace.host.internal.function;

import io.millrace.host.internal.trigger.Place;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a function begins on partitions that have no checkpoint. It counts only the first time that a group is read. */
public sealed interface Start {
    enum Fixed implements Start {
        OLDEST,
        LATEST,
        /** Refuse to run unless some checkpoint is found. */
        CHECKPOINT
    }

    record At(Instant time) implements Start {}

    static Optional<Start> parse(String text) {
        try {
            return Optional.of(new At(OffsetDateTime.parse(text.strip()).toInstant()));
        } catch (DateTimeParseException notATime) {
            return Arrays.stream(Fixed.values())
                    .filter(fixed -> fixed.name().equalsIgnoreCase(text.strip()))
                    .<Start>map(fixed -> fixed)
                    .findFirst();
        }
    }

    default Place place() {
        return this instanceof At at
                ? new Place.Time(at.time())
                : this == Fixed.LATEST ? Place.Edge.END : Place.Edge.START;
    }

    /** As a {@link Reader} keeps it: null unless it is a time. */
    default @Nullable Long storedTime() {
        return this instanceof At at ? at.time().toEpochMilli() : null;
    }
}
