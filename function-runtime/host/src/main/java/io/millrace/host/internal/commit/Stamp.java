package io.millrace.host.internal.commit;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.trigger.NumberedSink;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What an output that is to take effect once carries in its property {@value NumberedSink#PROPERTY}, as {@code source/number}.
 *
 * @param source {@code app/function/partition/incarnation/hub/partition}: who sent it, and where to
 */
public record Stamp(String source, long number) {
    private static final int MAX_LENGTH = NumberedSink.MAX_STAMP_BYTES;

    public static String target(String hub, String partition) {
        return hub.toLowerCase(Locale.ROOT) + "/" + partition;
    }

    /** Null if the event has none that we could have written. */
    public static @Nullable Stamp of(Incoming event) {
        String text = event.stamp();
        int cut = text == null || text.length() > MAX_LENGTH ? -1 : text.lastIndexOf('/');
        try {
            return text == null || cut < 0
                    ? null
                    : new Stamp(text.substring(0, cut), Long.parseLong(text, cut + 1, text.length(), 10));
        } catch (NumberFormatException foreign) {
            return null;
        }
    }

    /** The {@code app/function/partition} of its source. */
    public String sender() {
        return source.replaceFirst("(/[^/]*){3}$", "");
    }

    public String text() {
        return source + "/" + number;
    }
}
