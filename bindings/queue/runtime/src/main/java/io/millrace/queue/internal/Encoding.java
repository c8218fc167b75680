package io.millrace.queue.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.spi.Sink;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;

/** How a body becomes a message's text. */
public enum Encoding {
    BASE64,
    NONE;

    private static final int MAX_MESSAGE_SIZE = 64 << 10;
    private static final Pattern NOT_IN_XML = Pattern.compile("[\\x00-\\x1F\\x{FFFE}\\x{FFFF}&&[^\\t\\n\\r]]");

    /** Throws {@link Sink.Unwritable} for a message that no queue would take. */
    String encode(byte[] body) {
        byte[] encoded = this == BASE64 ? Base64.getEncoder().encode(body) : body;
        if (encoded.length > MAX_MESSAGE_SIZE) {
            throw new Sink.Unwritable("A message of %d bytes, as it is encoded, is over a queue's limit of %d."
                    .formatted(encoded.length, MAX_MESSAGE_SIZE));
        }
        String text = new String(encoded, UTF_8);
        if (this == NONE && (NOT_IN_XML.matcher(text).find() || !Arrays.equals(text.getBytes(UTF_8), encoded))) {
            throw new Sink.Unwritable(
                    "A message is not text that XML can hold. Set millrace.queue.encoding, or host.json's queues.messageEncoding, to base64.");
        }
        return text;
    }

    /** Empty if the text is not in this encoding. */
    Optional<byte[]> decode(String text) {
        try {
            return Optional.of(
                    this == BASE64 ? Base64.getDecoder().decode(text.replaceAll("\\s", "")) : text.getBytes(UTF_8));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }
}
