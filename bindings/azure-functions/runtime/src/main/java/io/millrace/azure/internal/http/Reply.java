package io.millrace.azure.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;

/** A whole HTTP response. */
public record Reply(int status, Map<String, String> headers, byte[] body) {
    static final Reply NO_CONTENT = new Reply(204, Map.of(), new byte[0]);

    /** One of the host's own. */
    static Reply of(int status, String sentence) {
        Map<String, String> headers =
                new HashMap<>(Map.of("Content-Type", "text/plain; charset=utf-8", "X-Content-Type-Options", "nosniff"));
        if (status == 429 || status == 503) {
            headers.put("Retry-After", "1");
        }
        return new Reply(status, headers, (sentence + "\n").getBytes(UTF_8));
    }
}
