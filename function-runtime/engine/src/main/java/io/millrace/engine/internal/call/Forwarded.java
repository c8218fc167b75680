package io.millrace.engine.internal.call;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event that is another but for what a subclass overrides. */
public abstract class Forwarded implements Incoming {
    private final Incoming source;

    protected Forwarded(Incoming source) {
        this.source = source;
    }

    /** The same event, to be finished without a call. */
    public static Incoming passed(Incoming event) {
        return new Forwarded(event) {
            @Override
            public boolean isPassed() {
                return true;
            }
        };
    }

    /** The same event, at this try. */
    public static Incoming atAttempt(Incoming event, int attempt) {
        return new Forwarded(event) {
            @Override
            public int attempt() {
                return attempt;
            }
        };
    }

    public final Incoming source() {
        return source;
    }

    @Override
    public byte[] original() {
        return source.original();
    }

    @Override
    public byte[] originalWith(byte[] body) {
        return source.originalWith(body);
    }

    @Override
    public @Nullable Object property(String name) {
        return source.property(name);
    }

    @Override
    public int size() {
        return source.size();
    }

    @Override
    public byte[] body() {
        return source.body();
    }

    @Override
    public String id() {
        return source.id();
    }

    @Override
    public String partition() {
        return source.partition();
    }

    @Override
    public long sequenceNumber() {
        return source.sequenceNumber();
    }

    @Override
    public String offset() {
        return source.offset();
    }

    @Override
    public Instant enqueuedTime() {
        return source.enqueuedTime();
    }

    @Override
    public Optional<String> partitionKey() {
        return source.partitionKey();
    }

    @Override
    public Optional<String> contentType() {
        return source.contentType();
    }

    @Override
    public Optional<String> messageId() {
        return source.messageId();
    }

    @Override
    public Map<String, @Nullable Object> properties() {
        return source.properties();
    }

    @Override
    public Map<String, @Nullable Object> systemProperties() {
        return source.systemProperties();
    }

    @Override
    public boolean isPassed() {
        return source.isPassed();
    }

    @Override
    public String subject() {
        return source.subject();
    }

    @Override
    public String part() {
        return source.part();
    }

    @Override
    public @Nullable String stamp() {
        return source.stamp();
    }

    @Override
    public String toString() {
        return id();
    }

    @Override
    public @Nullable String originTime() {
        return source.originTime();
    }
}
