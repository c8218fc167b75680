package io.millrace.host.internal.delivery;

import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.Incoming;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One part of an event that was split. It has that event's position, key and properties. */
final class Element extends Forwarded {
    private static final String PART = "element-";

    final int index;
    /** How many its event has. */
    final int count;

    private final byte[] body;

    Element(Incoming whole, int index, int count, byte[] body) {
        super(whole);
        this.index = index;
        this.count = count;
        this.body = body;
    }

    /** An event as its dead letter has kept it, which for an element is with only that in its body. */
    static Incoming restore(Incoming kept, @Nullable String part) {
        return part == null || !part.startsWith(PART)
                ? kept
                : new Element(kept, Integer.parseInt(part.substring(PART.length())), 1, kept.body());
    }

    @Override
    public byte[] body() {
        return body.clone();
    }

    @Override
    public byte[] original() {
        return originalWith(body);
    }

    /** With its share of the whole, which stays in memory too. */
    @Override
    public int size() {
        return body.length + source().size() / count;
    }

    @Override
    public String id() {
        return source().id() + "/" + index;
    }

    @Override
    public String part() {
        return PART + String.format(Locale.ROOT, "%06d", index);
    }

    @Override
    public String subject() {
        return "Element " + index + " of event " + sequenceNumber();
    }
}
