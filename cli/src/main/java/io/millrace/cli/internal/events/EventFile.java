package io.millrace.cli.internal.events;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Splits a file into event bodies: its lines, or the elements of the JSON array that it is. It holds one at a time. */
final class EventFile implements EventSource {
    /** The largest event that any tier takes. */
    static final int MAX_EVENT_SIZE = 20 << 20;

    /** Numbers stay exactly as they were written. */
    static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    /** An event, and the line that it starts on. Only those of a Capture file have more than a body. */
    record Item(
            long line,
            byte[] body,
            @Nullable String key,
            @Nullable String contentType,
            Map<String, @Nullable Object> properties) {
        Item(long line, byte[] body) {
            this(line, body, null, null, Map.of());
        }
    }

    /** Says what is wrong with a line, as the end of a sentence that starts with its number. */
    static final class BadLine extends IOException {
        BadLine(long line, String problem) {
            super("Line " + line + " " + problem);
        }
    }

    private final BufferedInputStream in;
    private final @Nullable JsonParser array;
    private long line = 1;
    private boolean afterCarriageReturn;

    EventFile(InputStream source, boolean alwaysLines) throws IOException {
        in = new BufferedInputStream(source);
        skipByteOrderMark();
        array = !alwaysLines && isOneArray() ? JSON.createParser(in) : null;
    }

    @Override
    public @Nullable Item next() throws IOException {
        return array == null ? nextLine() : nextElement(array);
    }

    @Override
    public boolean mayBlock() throws IOException {
        // The LF of a CRLF is left until the next read.
        return array == null && in.available() <= (afterCarriageReturn ? 1 : 0);
    }

    private void skipByteOrderMark() throws IOException {
        in.mark(BYTE_ORDER_MARK.length);
        for (byte expected : BYTE_ORDER_MARK) {
            if (in.read() != Byte.toUnsignedInt(expected)) {
                in.reset();
                return;
            }
        }
    }

    /** A file whose first line is a whole array, with more after it, has an array on each line. */
    private boolean isOneArray() throws IOException {
        in.mark(2 * MAX_EVENT_SIZE);
        try {
            byte[] first = readLine();
            while (first != null && isBlank(first)) {
                first = readLine();
            }
            if (first == null || !new String(first, ISO_8859_1).stripLeading().startsWith("[")) {
                return false;
            }
            return !isJson(first) || nextLine() == null;
        } finally {
            in.reset();
            in.mark(0);
            line = 1;
            afterCarriageReturn = false;
        }
    }

    private @Nullable Item nextLine() throws IOException {
        while (true) {
            long number = line;
            byte[] body = readLine();
            if (body == null) {
                return null;
            }
            if (body.length > MAX_EVENT_SIZE) {
                throw new BadLine(number, "is longer than the 20 MB that an event can have.");
            }
            if (!isBlank(body)) {
                return new Item(number, requireText(number, body));
            }
        }
    }

    /** Stops one byte past the limit. */
    private byte @Nullable [] readLine() throws IOException {
        int next = in.read();
        if (afterCarriageReturn && next == '\n') {
            next = in.read();
        }
        if (next < 0) {
            return null;
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (; next >= 0 && next != '\n' && next != '\r' && text.size() <= MAX_EVENT_SIZE; next = in.read()) {
            text.write(next);
        }
        afterCarriageReturn = next == '\r';
        line++;
        return text.toByteArray();
    }

    private static @Nullable Item nextElement(JsonParser parser) throws IOException {
        try {
            if (parser.currentToken() == null) {
                parser.nextToken();
                parser.nextToken();
            }
            long number = parser.currentTokenLocation().getLineNr();
            if (parser.currentToken() == JsonToken.END_ARRAY) {
                if (parser.nextToken() != null) {
                    throw new BadLine(
                            parser.currentTokenLocation().getLineNr(),
                            "goes on after the JSON array has ended. Keep one array, or one event on each line.");
                }
                return null;
            }
            JsonNode element = JSON.readTree(parser);
            // Reading on before we answer keeps text such as "[2026-01-31] started" from passing for an element.
            parser.nextToken();
            return new Item(number, JSON.writeValueAsBytes(element));
        } catch (JsonProcessingException e) {
            throw new BadLine(
                    parser.currentLocation().getLineNr(),
                    "breaks the JSON array that the input starts as (%s). Mend it, or use --lines if each line is an event."
                            .formatted(brief(e)));
        }
    }

    static String brief(JsonProcessingException e) {
        return e.getOriginalMessage()
                .replaceFirst(
                        "(?s)(: was expecting|: enable|: expected a|: maybe a| \\(start marker| \\(bound as).*", "");
    }

    private static byte[] requireText(long number, byte[] body) throws BadLine {
        try {
            // UTF-16 without its mark is valid UTF-8, but for the NULs.
            if (UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).chars().noneMatch(c -> c == 0)) {
                return body;
            }
        } catch (CharacterCodingException notUtf8) {
            // Reported below.
        }
        throw new BadLine(number, "is not UTF-8 text. Save the file as UTF-8.");
    }

    private static boolean isJson(byte[] text) {
        try (JsonParser parser = JSON.createParser(text)) {
            parser.nextToken();
            parser.skipChildren();
            return true;
        } catch (IOException incomplete) {
            return false;
        }
    }

    private static boolean isBlank(byte[] text) {
        return new String(text, ISO_8859_1).isBlank();
    }
}
