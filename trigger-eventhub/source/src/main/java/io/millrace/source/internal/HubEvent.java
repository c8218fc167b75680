package io.millrace.source.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.trigger.NumberedSink;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event from a hub, as the engine and functions see it. */
public record HubEvent(String hub, String partition, WireEvent wire) implements Incoming {
    private static final byte[] STAMP = NumberedSink.PROPERTY.getBytes(US_ASCII);
    private static final byte[] TIME = NumberedSink.TIME_PROPERTY.getBytes(US_ASCII);

    @Override
    public byte[] original() {
        return wire.bytes();
    }

    @Override
    public byte[] originalWith(byte[] body) {
        return EventEncoder.withBody(wire, body);
    }

    @Override
    public @Nullable Object property(String name) {
        return wire.property(name.getBytes(UTF_8));
    }

    @Override
    public byte[] body() {
        return wire.body();
    }

    @Override
    public boolean hasPlainBody() {
        return wire.hasPlainBody();
    }

    /** A recreated hub uses the same numbers again, but at later times. */
    @Override
    public String id() {
        return hub.toLowerCase(Locale.ROOT) + "/" + partition + "/" + sequenceNumber() + "/"
                + enqueuedTime().toEpochMilli();
    }

    @Override
    public long sequenceNumber() {
        return wire.sequenceNumber();
    }

    @Override
    public @Nullable String stamp() {
        return wire.textProperty(STAMP);
    }

    @Override
    public String offset() {
        return wire.offset();
    }

    @Override
    public Instant enqueuedTime() {
        return wire.enqueuedTime();
    }

    @Override
    public Optional<String> partitionKey() {
        return wire.partitionKey();
    }

    @Override
    public Optional<String> contentType() {
        return wire.contentType();
    }

    @Override
    public Optional<String> messageId() {
        return wire.messageId();
    }

    @Override
    public Map<String, @Nullable Object> properties() {
        return wire.properties();
    }

    @Override
    public Map<String, @Nullable Object> systemProperties() {
        return wire.systemProperties();
    }

    @Override
    public String toString() {
        return id();
    }

    @Override
    public @Nullable String originTime() {
        return wire.textProperty(TIME);
    }
}
