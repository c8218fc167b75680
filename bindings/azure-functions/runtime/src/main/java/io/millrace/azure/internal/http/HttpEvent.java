package io.millrace.azure.internal.http;

import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.PlainEvent;
import java.net.URI;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A whole request, as an event. Its system properties are what {@code @BindingName} can name, and its properties are its headers. */
public final class HttpEvent extends Forwarded {
    private static final Pattern NOT_IN_A_URI = Pattern.compile("[^\\w.~:/?@!$&'()*+,;=%-]");

    /** All but the body. Headers have their names in lower case, and are found in any. */
    record Head(
            String method,
            String origin,
            String target,
            Map<String, String> headers,
            Map<String, String> query,
            Map<String, String> route) {}

    private final Head head;

    HttpEvent(Head head, byte[] body) {
        super(PlainEvent.of(
                Long.toHexString(ThreadLocalRandom.current().nextLong()), body, Instant.now(), names(head)));
        this.head = head;
    }

    public String method() {
        return head.method();
    }

    /** Clients send characters that a URI may not have, such as a bar. */
    public URI uri() {
        return URI.create(head.origin()
                + NOT_IN_A_URI
                        .matcher(head.target())
                        .replaceAll(found -> "%%%02X".formatted(found.group().charAt(0) & 0xFF)));
    }

    public Map<String, String> headers() {
        return head.headers();
    }

    public Map<String, String> query() {
        return head.query();
    }

    @Override
    public Map<String, @Nullable Object> properties() {
        return Collections.unmodifiableMap(head.headers());
    }

    private static Map<String, @Nullable Object> names(Head head) {
        Map<String, @Nullable Object> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        names.putAll(head.query());
        names.putAll(Map.of("Query", head.query(), "Headers", head.headers()));
        names.putAll(head.route());
        return names;
    }
}
