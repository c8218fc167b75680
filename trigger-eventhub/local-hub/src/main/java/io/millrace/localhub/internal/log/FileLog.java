package io.millrace.localhub.internal.log;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.log.SegmentReader.Stored;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A log in a folder of {@link Segment}s. They are small enough to scan, so opening and seeking read only one. */
public final class FileLog implements EventLog {
    private static final System.Logger LOG = System.getLogger("io.millrace.hub");
    private static final long SEGMENT_SIZE = 16 << 20;

    private final Path folder;
    private final long segmentSize;
    private final NavigableMap<Long, Segment> byFirstOffset = new TreeMap<>();
    private FileChannel writer;
    private Point last;
    private long end;

    /** The oldest kept event, or the place of the next one. Its time may be earlier than that event's, never later. */
    private Point first;

    public FileLog(Path folder) throws IOException {
        this(folder, SEGMENT_SIZE);
    }

    FileLog(Path folder, long segmentSize) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.segmentSize = segmentSize;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + Segment.SUFFIX)) {
            for (Path file : files) {
                add(Segment.open(file));
            }
        }
        if (byFirstOffset.isEmpty()) {
            add(Segment.create(folder, 0, Point.BEFORE_FIRST));
        }
        Segment oldest = byFirstOffset.firstEntry().getValue();
        first = new Point(
                oldest.previous().sequenceNumber() + 1,
                oldest.firstOffset(),
                oldest.previous().time());
        last = newest().previous();
        end = newest().firstOffset();
        writer = FileChannel.open(newest().file(), StandardOpenOption.READ, StandardOpenOption.WRITE);
        recover();
    }

    @Override
    public void append(List<WireEvent> events, @Nullable String key, Instant now) {
        try {
            if (end - newest().firstOffset() >= segmentSize) {
                roll();
            }
            Instant time = Instant.ofEpochMilli(Math.max(last.time(), now.toEpochMilli()));
            ByteArrayOutputStream records = new ByteArrayOutputStream();
            Point point = last;
            for (int i = 0; i < events.size(); i++) {
                point = new Point(point.sequenceNumber() + 1, end + records.size(), time.toEpochMilli());
                byte[] message = EventEncoder.stamped(events.get(i), key, point.sequenceNumber(), point.offset(), time);
                records.writeBytes(
                        Segment.record(point, i == events.size() - 1, message).array());
            }
            write(ByteBuffer.wrap(records.toByteArray()));
            last = point;
            end += records.size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public PartitionProperties properties() {
        return new PartitionProperties(
                first.sequenceNumber(),
                last.sequenceNumber(),
                Long.toString(last.offset()),
                Instant.ofEpochMilli(last.time()));
    }

    @Override
    public Cursor seek(StartPosition position) {
        return position.isLatest()
                ? new FileCursor(Wire.SEQUENCE_NUMBER, last.sequenceNumber() + 1)
                : new FileCursor(position.annotation(), position.least());
    }

    @Override
    public void expire(Instant before) {
        if (first.offset() == end || first.time() >= before.toEpochMilli()) {
            return;
        }
        try (FileCursor cursor = new FileCursor(Wire.ENQUEUED_TIME, before.toEpochMilli())) {
            Stored kept = cursor.nextStored();
            first = kept == null ? new Point(last.sequenceNumber() + 1, end, last.time()) : kept.point();
            if (kept == null) {
                roll();
            }
            var expired = byFirstOffset.headMap(byFirstOffset.floorKey(first.offset()), false);
            while (!expired.isEmpty()) {
                Files.delete(expired.pollFirstEntry().getValue().file());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            writer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Finds the end of the last whole batch. What follows was never acknowledged, unless the disk damaged it. */
    private void recover() throws IOException {
        try (SegmentReader reader = new SegmentReader(newest(), end)) {
            for (Stored stored = reader.next(); stored != null; stored = reader.next()) {
                if (stored.endsBatch()) {
                    last = stored.point();
                    end = reader.offset();
                }
            }
        }
        long whole = newest().positionOf(end);
        long torn = writer.size() - whole;
        if (torn > 0) {
            Path aside = Files.createTempFile(folder, "after-" + last.sequenceNumber() + "-", ".torn");
            try (FileChannel copy = FileChannel.open(aside, StandardOpenOption.WRITE)) {
                writer.transferTo(whole, torn, copy);
            }
            writer.truncate(whole);
            LOG.log(
                    Level.WARNING,
                    "The log ended in " + torn + " bytes that are no whole batch. They were moved to " + aside);
        }
    }

    private void write(ByteBuffer records) throws IOException {
        long position = newest().positionOf(end);
        try {
            while (records.hasRemaining()) {
                writer.write(records, position + records.position());
            }
        } catch (IOException diskFull) {
            writer.truncate(position);
            throw diskFull;
        }
    }

    private void roll() throws IOException {
        Segment next = Segment.create(folder, end, last);
        FileChannel nextWriter = FileChannel.open(next.file(), StandardOpenOption.WRITE);
        writer.close();
        writer = nextWriter;
        add(next);
    }

    private void add(Segment segment) {
        byFirstOffset.put(segment.firstOffset(), segment);
    }

    private Segment newest() {
        return byFirstOffset.lastEntry().getValue();
    }

    private final class FileCursor implements Cursor {
        private final String annotation;
        private final long least;
        private long offset;
        private @Nullable SegmentReader reader;

        FileCursor(String annotation, long least) {
            this.annotation = annotation;
            this.least = least;
            this.offset = last.valueOf(annotation) < least
                    ? end
                    : byFirstOffset.reversed().values().stream()
                            .filter(segment -> segment.previous().valueOf(annotation) < least)
                            .mapToLong(Segment::firstOffset)
                            .findFirst()
                            .orElse(0);
        }

        @Override
        public byte @Nullable [] next() {
            try {
                Stored stored = nextStored();
                return stored == null ? null : stored.message();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Nullable
        Stored nextStored() throws IOException {
            if (offset < first.offset()) {
                offset = first.offset();
                close();
            }
            while (offset < end) {
                Stored stored = read();
                if (stored.point().valueOf(annotation) >= least) {
                    return stored;
                }
            }
            return null;
        }

        private Stored read() throws IOException {
            Stored stored = reader == null ? null : reader.next();
            if (reader == null || stored == null) {
                close();
                Segment segment = byFirstOffset.floorEntry(offset).getValue();
                reader = new SegmentReader(segment, offset);
                stored = reader.next();
                if (stored == null) {
                    throw new IOException(segment.file() + " is damaged at byte " + segment.positionOf(offset));
                }
            }
            offset = reader.offset();
            return stored;
        }

        @Override
        public void close() {
            try {
                if (reader != null) {
                    reader.close();
                    reader = null;
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
