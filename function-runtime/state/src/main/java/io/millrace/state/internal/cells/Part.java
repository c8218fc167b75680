package io.millrace.state.internal.cells;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** The format of one file of a segment: a mark, the format's version, cells in order of key, and a checksum that also covers the file's name. */
public final class Part {
    private static final byte[] MARK = "MRSG".getBytes(US_ASCII);
    private static final int FORMAT = 1;
    private static final int HEADER = MARK.length + 1;

    private Part() {}

    public static byte[] write(String name, List<Cell> cells) {
        BytesOut out = new BytesOut(HEADER
                + Integer.BYTES
                + cells.stream().mapToInt(cell -> cell.size() + 10).sum());
        out.raw(MARK).oneByte(FORMAT);
        cells.forEach(cell -> out.bytes(cell.key()).bytes(cell.value()));
        byte[] file = out.raw(new byte[Integer.BYTES]).toBytes();
        ByteBuffer.wrap(file).putInt(file.length - Integer.BYTES, checksum(name, file));
        return file;
    }

    /** Throws {@link BytesIn.Malformed} unless the file is whole. */
    public static List<Cell> read(String name, byte[] file) {
        int end = file.length - Integer.BYTES;
        if (end < HEADER || !Arrays.equals(file, 0, MARK.length, MARK, 0, MARK.length)) {
            throw new BytesIn.Malformed("it is no segment");
        }
        if (file[MARK.length] != FORMAT) {
            throw new BytesIn.Malformed(
                    "it is not in format " + FORMAT + ", as when a later version of Millrace wrote it");
        }
        if (ByteBuffer.wrap(file).getInt(end) != checksum(name, file)) {
            throw new BytesIn.Malformed("its checksum is wrong");
        }
        List<Cell> cells = new ArrayList<>();
        for (BytesIn in = new BytesIn(file, HEADER, end); in.hasMore(); ) {
            Cell cell = new Cell(in.bytes(), in.bytesOrNull());
            if (cell.key().length == 0 || cell.key()[0] < 0 || cell.key()[0] >= Cell.Kind.DUE.code()) {
                throw new BytesIn.Malformed("a cell is of no known kind");
            }
            cells.add(cell);
        }
        return cells;
    }

    private static int checksum(String name, byte[] file) {
        CRC32C sum = new CRC32C();
        sum.update(name.getBytes(UTF_8));
        sum.update(file, 0, file.length - Integer.BYTES);
        return (int) sum.getValue();
    }
}
