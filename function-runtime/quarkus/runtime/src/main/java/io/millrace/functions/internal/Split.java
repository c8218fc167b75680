package io.millrace.functions.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.functions.internal.body.BodyFormat;
import io.millrace.host.internal.delivery.Envelope;
import java.util.List;
import java.util.Optional;

/** A trigger's {@code split}: where an event's elements are. */
public record Split(String where) {
    private static final String LINES = "lines";

    public static Optional<Split> parse(String text) {
        return Optional.of(new Split(text)).filter(unused -> text.equals(LINES) || text.startsWith("/"));
    }

    Envelope.Opener opener(BodyFormat format, Gzip gzip) {
        return (body, most) -> where.equals(LINES)
                ? lines(gzip.unpack(body), most)
                : format.elements(gzip.unpack(body), where.equals("/") ? "" : where, most);
    }

    /** Latin-1 keeps each byte as it is, so a line in a wrong encoding is a dead letter alone. */
    private static List<byte[]> lines(byte[] body, int most) {
        return new String(body, ISO_8859_1)
                .replaceFirst("^\u00EF\u00BB\u00BF", "")
                .lines()
                .filter(line -> !line.isBlank())
                .limit(most + 1L)
                .map(line -> line.getBytes(ISO_8859_1))
                .toList();
    }
}
