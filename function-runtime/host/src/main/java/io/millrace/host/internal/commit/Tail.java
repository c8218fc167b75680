package io.millrace.host.internal.commit;

import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Part;
import io.millrace.state.internal.cells.Segments;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** The cells that ride in a head, which saves an upload when little has changed. */
public final class Tail {
    /** As Base64, this leaves room in a head for all of its segments and snapshots. */
    private static final int MAX_BYTES = 3300;

    private static final int WORTH_TRYING = 32 << 10;
    private static final String NAME = "tail";

    private Tail() {}

    /** Empty if they do not fit. They must be in order. */
    public static Optional<byte[]> write(List<Cell> cells) throws IOException {
        if (cells.stream().mapToLong(Cell::size).sum() > WORTH_TRYING) {
            return Optional.empty();
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(packed)) {
            out.write(Part.write(NAME, cells));
        }
        return Optional.of(packed.toByteArray()).filter(bytes -> bytes.length <= MAX_BYTES);
    }

    public static List<Cell> read(HeadRecords records, Head head) throws IOException {
        if (head.tail().length == 0) {
            return List.of();
        }
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(head.tail()))) {
            return Part.read(NAME, in.readAllBytes());
        } catch (IOException | BytesIn.Malformed damage) {
            throw new Segments.Unreadable(records.headName(), "is damaged: " + damage.getMessage());
        }
    }
}
