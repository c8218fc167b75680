package io.millrace.localhub.internal.log;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.zip.CRC32C;

/**
 * One file of a log. All numbers are big-endian.
 *
 * <pre>
 * header: "MRHL" | format (4) | first offset (8) | the previous event's sequence number, offset and time (8 each)
 * record: message length (4) | CRC-32C of the rest (4) | 1 if it ends a batch (1) | sequence number (8) | time (8) | message
 * </pre>
 *
 * @param previous the last event before this segment, so that a log needs no index and an empty one keeps its end
 */
record Segment(Path file, long firstOffset, Point previous) {
    static final String SUFFIX = ".log";
    static final int HEADER_SIZE = 40;
    static final int RECORD_HEADER_SIZE = 25;
    static final int CHECKED_FROM = 8;

    private static final int MAGIC = 0x4D52484C;
    private static final int FORMAT = 1;
    private static final long MAX_OFFSET = 1L << 60;

    static Segment create(Path folder, long firstOffset, Point previous) throws IOException {
        Path file = folder.resolve(nameAfter(previous));
        ByteBuffer header = ByteBuffer.allocate(HEADER_SIZE)
                .putInt(MAGIC)
                .putInt(FORMAT)
                .putLong(firstOffset)
                .putLong(previous.sequenceNumber())
                .putLong(previous.offset())
                .putLong(previous.time());
        Files.move(Files.write(folder.resolve("segment.new"), header.array()), file, StandardCopyOption.ATOMIC_MOVE);
        return new Segment(file, firstOffset, previous);
    }

    static Segment open(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            ByteBuffer header = ByteBuffer.wrap(in.readNBytes(HEADER_SIZE));
            if (header.remaining() < HEADER_SIZE || header.getInt() != MAGIC || header.getInt() != FORMAT) {
                throw damaged(file);
            }
            long firstOffset = header.getLong();
            Point previous = new Point(header.getLong(), header.getLong(), header.getLong());
            // The header has no checksum, but it must agree with itself and with the file's name.
            if (previous.offset() < -1
                    || previous.offset() >= firstOffset
                    || firstOffset > MAX_OFFSET
                    || !file.endsWith(nameAfter(previous))) {
                throw damaged(file);
            }
            return new Segment(file, firstOffset, previous);
        }
    }

    static ByteBuffer record(Point point, boolean endsBatch, byte[] message) {
        ByteBuffer record = ByteBuffer.allocate(RECORD_HEADER_SIZE + message.length)
                .putInt(message.length)
                .putInt(0)
                .put((byte) (endsBatch ? 1 : 0))
                .putLong(point.sequenceNumber())
                .putLong(point.time())
                .put(message)
                .flip();
        return record.putInt(Integer.BYTES, checksum(record));
    }

    static int checksum(ByteBuffer record) {
        CRC32C crc = new CRC32C();
        crc.update(record.slice(CHECKED_FROM, record.limit() - CHECKED_FROM));
        return (int) crc.getValue();
    }

    long positionOf(long offset) {
        return HEADER_SIZE + offset - firstOffset;
    }

    private static String nameAfter(Point previous) {
        return String.format(Locale.ROOT, "%019d%s", previous.sequenceNumber() + 1, SUFFIX);
    }

    private static IOException damaged(Path file) {
        return new IOException(file
                + " is damaged, or was written by a later version of Millrace. Use that version, or another folder.");
    }
}
