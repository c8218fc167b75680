package io.millrace.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.Event;

/**
 * A dead letter.
 *
 * @param error the last failure's type and message
 * @param failures how often the event failed
 */
public record FailedEvent(Event<byte[]> event, String error, int failures) {
    /** The body as UTF-8. */
    public String text() {
        return new String(event.body(), UTF_8);
    }
}
