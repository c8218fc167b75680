package io.millrace.amqp.internal;

import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The frames that the {@link Shortcut} tells apart. */
enum Performative {
    BEGIN(0x11),
    ATTACH(0x12),
    FLOW(0x13),
    TRANSFER(0x14),
    DETACH(0x16),
    END(0x17),
    OTHER(0);

    static final int DISPOSITION_CODE = 0x15;
    static final int ACCEPTED_CODE = 0x24;

    final int code;

    Performative(int code) {
        this.code = code;
    }

    static Performative named(@Nullable Object descriptor) {
        return Arrays.stream(values())
                .filter(known -> Objects.equals(descriptor, (long) known.code)
                        || Objects.equals(descriptor, "amqp:" + known.name().toLowerCase(Locale.ROOT) + ":list"))
                .findFirst()
                .orElse(OTHER);
    }
}
