package io.millrace.state.internal.keys;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.spi.Payload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A timer or a window's close, in the form of an event. As a dead letter, its body is JSON with the state that it needed.
 *
 * @param part {@link #TIMER}, {@link #WINDOW} or {@link #TICK}
 * @param name a timer's
 * @param start a window's
 * @param time a timer's, or a window's end
 */
@SuppressWarnings("ArrayRecordComponent")
public record Firing(String partition, String key, String part, String name, long start, long time, byte[] body)
        implements Incoming {
    public static final String TIMER = "timer";
    public static final String WINDOW = "window";
    static final String TICK = "tick";

    private static final byte[] NO_BODY = {};

    /** No hub's numbers get this high, and JavaScript can still read one that is twice as high. */
    private static final long FIRST_NUMBER = 1L << 52;

    private static final long FNV_BASIS = 0xCBF29CE484222325L;
    private static final long FNV_PRIME = 0x100000001B3L;

    static Firing of(String partition, String key, String part, String name, long start, long time) {
        return new Firing(partition, key, part, name, start, time, NO_BODY);
    }

    Firing with(byte[] letter) {
        return new Firing(partition, key, part, name, start, time, letter);
    }

    /** The same on every owner, since it names a dead letter. */
    @Override
    public long sequenceNumber() {
        long hash = FNV_BASIS ^ start;
        for (String text : List.of(name, "/", key)) {
            for (int i = 0; i < text.length(); i++) {
                hash = (hash ^ text.charAt(i)) * FNV_PRIME;
            }
        }
        return FIRST_NUMBER + ((hash ^ (hash >>> 52)) & (FIRST_NUMBER - 1));
    }

    @Override
    public String subject() {
        return switch (part) {
            case TIMER -> "The timer '%s' for %s".formatted(name, enqueuedTime());
            case WINDOW -> "The close of a window that ends at " + enqueuedTime();
            default -> "A key's timers and windows";
        };
    }

    @Override
    public String id() {
        return part + "/" + partition + "/" + sequenceNumber() + "/" + time;
    }

    @Override
    public byte[] original() {
        return body;
    }

    @Override
    public String offset() {
        return "";
    }

    @Override
    public Instant enqueuedTime() {
        return Instant.ofEpochMilli(time);
    }

    /** Its outputs inherit this, so it is left out if no hub would take it. */
    @Override
    public Optional<String> partitionKey() {
        return key.length() <= 128 ? Optional.of(key) : Optional.empty();
    }

    @Override
    public Optional<String> contentType() {
        return Optional.of(Payload.JSON);
    }

    @Override
    public Optional<String> messageId() {
        return Optional.empty();
    }

    @Override
    public Map<String, @Nullable Object> properties() {
        return Map.of();
    }

    @Override
    public Map<String, @Nullable Object> systemProperties() {
        return Map.of();
    }
}
