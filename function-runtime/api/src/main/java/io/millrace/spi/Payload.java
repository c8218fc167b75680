package io.millrace.spi;

import org.jspecify.annotations.Nullable;

/** A value as it is sent or stored. Given as an output, it goes as it is. */
public record Payload(byte[] bytes, @Nullable String contentType) {
    public static final String JSON = "application/json";
}
