package io.millrace.state.internal.keys;

import io.millrace.state.internal.values.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keys by when they are due. Most events move their key's time later, which costs nothing here until that key comes first. */
final class DueHeap {
    private Slot[] heap = new Slot[16];
    private int size;

    /** Adds a key, or follows a change of its {@link Slot#due}. */
    void update(Slot slot) {
        if (slot.heapIndex == Slot.NOT_QUEUED) {
            heap = size == heap.length ? Arrays.copyOf(heap, 2 * size) : heap;
            slot.queuedFor = slot.due;
            siftUp(size++, slot);
        } else if (slot.due < slot.queuedFor) {
            slot.queuedFor = slot.due;
            siftUp(slot.heapIndex, slot);
        }
    }

    @SuppressWarnings("NullAway")
    void remove(Slot slot) {
        int at = slot.heapIndex;
        if (at != Slot.NOT_QUEUED) {
            Slot last = heap[--size];
            heap[size] = null;
            if (at < size) {
                siftDown(at, last);
                siftUp(last.heapIndex, last);
            }
            slot.heapIndex = Slot.NOT_QUEUED;
        }
    }

    /** The key that is due first, provided that it is due by this time. */
    @Nullable
    Slot firstBy(long time) {
        while (size > 0 && heap[0].queuedFor <= time) {
            if (heap[0].queuedFor == heap[0].due) {
                return heap[0];
            }
            heap[0].queuedFor = heap[0].due;
            siftDown(0, heap[0]);
        }
        return null;
    }

    long firstDue() {
        Slot first = firstBy(Value.NEVER);
        return first == null ? Value.NEVER : first.due;
    }

    private void siftUp(int from, Slot slot) {
        int at = from;
        for (; at > 0 && heap[(at - 1) / 2].queuedFor > slot.queuedFor; at = (at - 1) / 2) {
            place(at, heap[(at - 1) / 2]);
        }
        place(at, slot);
    }

    private void siftDown(int from, Slot slot) {
        int at = from;
        while (2 * at + 1 < size) {
            int child = 2 * at + 1;
            child += child + 1 < size && heap[child + 1].queuedFor < heap[child].queuedFor ? 1 : 0;
            if (heap[child].queuedFor >= slot.queuedFor) {
                break;
            }
            place(at, heap[child]);
            at = child;
        }
        place(at, slot);
    }

    private void place(int at, Slot slot) {
        heap[at] = slot;
        slot.heapIndex = at;
    }
}
