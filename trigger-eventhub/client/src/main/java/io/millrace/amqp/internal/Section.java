package io.millrace.amqp.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The parts of an AMQP message, in the order that they come. */
enum Section {
    HEADER(0x70, "amqp:header:list"),
    DELIVERY_ANNOTATIONS(0x71, "amqp:delivery-annotations:map"),
    ANNOTATIONS(0x72, "amqp:message-annotations:map"),
    PROPERTIES(0x73, "amqp:properties:list"),
    APPLICATION_PROPERTIES(0x74, "amqp:application-properties:map"),
    DATA(0x75, "amqp:data:binary"),
    SEQUENCE(0x76, "amqp:amqp-sequence:list"),
    VALUE(0x77, "amqp:amqp-value:*"),
    FOOTER(0x78, "amqp:footer:map");

    private static final Section[] ALL = values();

    final int code;
    private final String symbol;

    Section(int code, String symbol) {
        this.code = code;
        this.symbol = symbol;
    }

    /** Whether it is about a message's way over one link, and no part of the event. */
    boolean isOfOneHop() {
        return this == HEADER || this == DELIVERY_ANNOTATIONS;
    }

    static Section of(long code) {
        long index = code - 0x70;
        if (index < 0 || index >= ALL.length) {
            throw new MalformedEventException("The event has a section that AMQP does not define");
        }
        return ALL[(int) index];
    }

    static Section named(@Nullable Object descriptor) {
        return descriptor instanceof Long code
                ? of(code)
                : of(Arrays.stream(ALL)
                        .filter(section -> section.symbol.equals(descriptor))
                        .mapToInt(section -> section.code)
                        .findFirst()
                        .orElse(0));
    }
}
