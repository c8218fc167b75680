package io.millrace.functions.internal;

import io.millrace.functions.internal.body.BadBodyException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/**
 * Unpacks the bodies that are gzip, up to a limit.
 *
 * @param setting the one that raises the limit
 */
public record Gzip(int limit, String setting) {
    private static final byte[] MAGIC = {0x1F, (byte) 0x8B, 0x08};

    /** Gives any other body back as it is. */
    byte[] unpack(byte[] body) throws IOException {
        if (!Arrays.equals(body, 0, Math.min(body.length, MAGIC.length), MAGIC, 0, MAGIC.length)) {
            return body;
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
            byte[] unpacked = in.readNBytes(limit);
            if (in.read() >= 0) {
                throw overLimit();
            }
            return unpacked;
        }
    }

    IOException overLimit() {
        return new BadBodyException(
                "The gzip content unpacks to more than the limit of %d bytes. Raise %s if that is expected."
                        .formatted(limit, setting));
    }
}
