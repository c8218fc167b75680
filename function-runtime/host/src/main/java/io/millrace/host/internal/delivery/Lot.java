package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;

import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.output.Parcel;
import io.millrace.host.internal.commit.Contents;
import io.millrace.spi.Sink;
import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import io.millrace.state.internal.cells.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The outputs of one commit.
 *
 * @param number its place among the partition's lots, from 0
 */
record Lot(long number, List<Parcel<?>> parcels) {
    private static final int PIECE_BYTES = 1 << 20;

    /** Reads the lots that {@link #toCells} wrote. */
    static List<Lot> fromCells(List<Cell> cells, Map<String, Sink.Durable<?>> sinks) {
        List<Lot> lots = new ArrayList<>();
        for (Cell cell : cells) {
            if (lots.isEmpty() || lots.getLast().number() != Contents.lotOf(cell)) {
                lots.add(new Lot(Contents.lotOf(cell), new ArrayList<>()));
            }
            lots.getLast().parcels().addAll(fromPiece(requireNonNull(cell.value()), sinks));
        }
        return lots;
    }

    /** Reads the value of one such cell. */
    static List<Parcel<?>> fromPiece(byte[] piece, Map<String, Sink.Durable<?>> sinks) {
        List<Parcel<?>> parcels = new ArrayList<>();
        String id = "";
        for (BytesIn in = new BytesIn(piece); in.hasMore(); ) {
            String named = in.text();
            id = named.isEmpty() ? id : named;
            Sink.Durable<?> sink = sinks.get(id);
            if (sink == null) {
                throw new Problem.Refusal(
                        "An earlier build has committed outputs to '%s', which this one does not write to. Run that build until they are sent."
                                .formatted(id));
            }
            parcels.add(read(sink, in.bytes()));
        }
        return parcels;
    }

    /** Each output is its sink's id, which is empty if it is the same as the one before, and its bytes. */
    List<Cell> toCells() {
        List<Cell> cells = new ArrayList<>();
        for (int next = 0; next < parcels.size(); ) {
            BytesOut out = new BytesOut(1024);
            for (int first = next; next < parcels.size() && out.size() < PIECE_BYTES; next++) {
                Parcel<?> parcel = parcels.get(next);
                out.text(
                                next > first
                                                && parcel.sink()
                                                        .equals(parcels.get(next - 1)
                                                                .sink())
                                        ? ""
                                        : sinkOf(parcel).id())
                        .bytes(bytesOf(parcel));
            }
            cells.add(new Cell(Contents.outputsKey(number, cells.size()), out.toBytes()));
        }
        return cells;
    }

    static <T> byte[] bytesOf(Parcel<T> parcel) {
        return sinkOf(parcel).toBytes(parcel.item());
    }

    private static <T> Sink.Durable<T> sinkOf(Parcel<T> parcel) {
        return (Sink.Durable<T>) parcel.sink();
    }

    private static <T> Parcel<T> read(Sink.Durable<T> sink, byte[] stored) {
        return new Parcel<>(sink, sink.fromBytes(stored));
    }
}
