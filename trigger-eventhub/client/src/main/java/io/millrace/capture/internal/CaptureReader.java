package io.millrace.capture.internal;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads a Capture file's events one at a time, by the schema that the file itself has. */
public final class CaptureReader implements Closeable {
    private static final int MAX_HEADER = 1 << 20;
    private static final byte[] MAGIC = {'O', 'b', 'j', 1};
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("M/d/uuuu h:mm:ss a", Locale.US);

    /** Keeps the last bytes read, since Avro's reader takes a file that is cut off inside a block for one that has ended. */
    private static final class Tail extends FilterInputStream {
        final byte[] last = new byte[DataFileConstants.SYNC_SIZE];

        Tail(InputStream in) {
            super(in);
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            int kept = Math.clamp(count, 0, last.length);
            if (kept > 0) {
                System.arraycopy(last, kept, last, 0, last.length - kept);
                System.arraycopy(into, offset + count - kept, last, last.length - kept, kept);
            }
            return count;
        }
    }

    private final Tail tail;

    /** What ends the header, and every block. */
    private final byte[] marker;

    private final DataFileStream<GenericRecord> records;
    private final String hub;
    private final String partition;

    /** The file does not say which hub and partition it is from. */
    public CaptureReader(InputStream in, String hub, String partition) throws IOException {
        BufferedInputStream start = new BufferedInputStream(in);
        start.mark(MAX_HEADER);
        this.marker = marker(start);
        start.reset();
        start.mark(0);
        this.tail = new Tail(start);
        this.records = new DataFileStream<>(tail, new GenericDatumReader<>());
        this.hub = hub;
        this.partition = partition;
        if (records.getSchema().getType() != Schema.Type.RECORD
                || !records.getSchema().getName().equals("EventData")) {
            throw new IOException("This Avro file is not one of Event Hubs Capture.");
        }
    }

    /** Looks at the start of a stream that supports {@code mark}, and leaves it there. */
    public static boolean isAvro(InputStream in) throws IOException {
        in.mark(MAGIC.length);
        try {
            for (byte expected : MAGIC) {
                if (in.read() != expected) {
                    return false;
                }
            }
            return true;
        } finally {
            in.reset();
        }
    }

    /** Null at the end. */
    public @Nullable CapturedEvent next() throws IOException {
        try {
            if (records.hasNext()) {
                return event(records.next(null));
            }
            if (!Arrays.equals(tail.last, marker)) {
                throw new IOException("The Capture file is cut off.");
            }
            return null;
        } catch (AvroRuntimeException | ClassCastException | DateTimeParseException damaged) {
            throw damaged.getCause() instanceof IOException unread && !(unread instanceof EOFException)
                    ? unread
                    : new IOException("The Capture file is damaged: " + damaged.getMessage(), damaged);
        }
    }

    @Override
    public void close() throws IOException {
        records.close();
    }

    private static byte[] marker(InputStream in) throws IOException {
        BinaryDecoder header = DecoderFactory.get().directBinaryDecoder(in, null);
        header.skipFixed(MAGIC.length);
        for (long entries = header.readMapStart(); entries > 0; entries = header.mapNext()) {
            for (long i = 0; i < 2 * entries; i++) {
                header.skipBytes();
            }
        }
        return in.readNBytes(DataFileConstants.SYNC_SIZE);
    }

    private CapturedEvent event(GenericRecord record) {
        Map<String, @Nullable Object> system = plain(record.get("SystemProperties"));
        return new CapturedEvent(
                hub,
                partition,
                (Long) record.get("SequenceNumber"),
                record.get("Offset").toString(),
                system.get("x-opt-enqueued-time") instanceof Long millis
                        ? Instant.ofEpochMilli(millis)
                        : LocalDateTime.parse(record.get("EnqueuedTimeUtc").toString(), TIME)
                                .toInstant(ZoneOffset.UTC),
                system,
                plain(record.get("Properties")),
                record.get("Body") instanceof ByteBuffer body ? bytes(body) : new byte[0]);
    }

    private static Map<String, @Nullable Object> plain(Object avroMap) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        ((Map<?, ?>) avroMap)
                .forEach((name, value) -> map.put(
                        String.valueOf(name),
                        value instanceof ByteBuffer binary
                                ? bytes(binary)
                                : value instanceof CharSequence text ? text.toString() : value));
        return Collections.unmodifiableMap(map);
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }
}
