package io.millrace.localhub.internal.log;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Reads a segment's records in order. */
final class SegmentReader implements Closeable {
    private static final int BUFFER_SIZE = 64 << 10;

    record Stored(Point point, boolean endsBatch, byte[] message) {}

    private final Segment segment;
    private final FileChannel file;
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private long offset;

    SegmentReader(Segment segment, long offset) throws IOException {
        this.segment = segment;
        this.file = FileChannel.open(segment.file());
        this.offset = offset;
    }

    /** Where the next record starts. */
    long offset() {
        return offset;
    }

    /** The next record, or null if the file ends here or what follows is no whole record. */
    @Nullable
    Stored next() throws IOException {
        if (!fill(Segment.RECORD_HEADER_SIZE)) {
            return null;
        }
        long size = Segment.RECORD_HEADER_SIZE + Integer.toUnsignedLong(buffer.getInt(buffer.position()));
        if (!fill(size)) {
            return null;
        }
        ByteBuffer record = buffer.slice(buffer.position(), (int) size);
        if (record.getInt(Integer.BYTES) != Segment.checksum(record)) {
            return null;
        }
        boolean endsBatch = record.position(Segment.CHECKED_FROM).get() == 1;
        Point point = new Point(record.getLong(), offset, record.getLong());
        byte[] message = new byte[record.remaining()];
        record.get(message);
        buffer.position(buffer.position() + (int) size);
        offset += size;
        return new Stored(point, endsBatch, message);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean fill(long needed) throws IOException {
        if (buffer.remaining() >= needed) {
            return true;
        }
        long position = segment.positionOf(offset);
        long available = file.size() - position;
        if (available < needed) {
            return false;
        }
        buffer = ByteBuffer.allocate((int) Math.clamp(BUFFER_SIZE, needed, available));
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) < 0) {
                throw new IOException(segment.file() + " shrank while it was read");
            }
        }
        buffer.flip();
        return true;
    }
}
