package io.millrace.host.internal.delivery;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.commit.Tail;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Segment;
import io.millrace.state.internal.cells.Segments;
import io.millrace.state.internal.keys.Keys;
import io.millrace.state.internal.keys.StateMemory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A copy of one partition's committed state, which can be brought up to date. One thread at a time may use it, and after a failure none. */
final class Replica {
    private static final int LOADED_AT_ONCE = 1 << 20;

    final Keys keys;
    private final HeadRecords records;
    private final StateMemory memory;
    private Head followed;

    /** {@code keys} hold what {@code followed} does. */
    Replica(HeadRecords records, Keys keys, StateMemory memory, Head followed) {
        this.records = records;
        this.keys = keys;
        this.memory = memory;
        this.followed = followed;
    }

    /** A merge of the oldest segments forgets what was deleted, which a copy from before it would then never hear of. */
    boolean canFollow(Head head) {
        return followed.commit() == 0
                || (head.history().equals(followed.history())
                        && head.commit() >= followed.commit()
                        && newer(head).stream().noneMatch(segment -> segment.from() == 0));
    }

    /** It blocks. */
    void follow(Head head) throws IOException {
        if (head.commit() == followed.commit()) {
            return;
        }
        Segments.Cursor cells = Segments.changing(
                records.segments().merged(newer(head), Tail.read(records, head)), cell -> cell.isState() ? cell : null);
        for (Cell cell = cells.next(); cell != null; ) {
            List<Cell> some = new ArrayList<>();
            for (long size = 0; cell != null && size < LOADED_AT_ONCE; cell = cells.next()) {
                some.add(cell);
                size += cell.size();
            }
            keys.load(some);
            if (memory.isOverfull() && !memory.isOnDisk()) {
                throw new Problem.Refusal(memory.advice());
            }
        }
        followed = head;
    }

    private List<Segment> newer(Head head) {
        return head.segments().stream()
                .filter(segment -> segment.to() > followed.commit())
                .toList();
    }
}
