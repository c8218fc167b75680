package io.millrace.spi;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * Somewhere that outputs go. Sinks for one place must be equal, and {@code toString} names the place for an operator.
 *
 * @param <T> one output, ready to be written
 */
public interface Sink<T> {
    /** What became of one item. */
    sealed interface Answer {
        Answer WRITTEN = new Written();

        record Written() implements Answer {}

        /** It can never be written, so its event becomes a dead letter. */
        record Refused(String reason) implements Answer {}

        /** It is written again after a wait, without limit. */
        record Failed(Throwable cause) implements Answer {}
    }

    /** Thrown inside a call, for an output that can never be written. The call then fails, and none of its outputs is sent. */
    final class Unwritable extends RuntimeException {
        public Unwritable(String reason) {
            super(reason);
        }
    }

    /** A sink whose items can be stored, as a function with state or {@code @ExactlyOnce} needs: it commits them before they are written. */
    interface Durable<T> extends Sink<T> {
        /** Names the place in a commit, and so must be the same in each instance and build. It must hold no secret. */
        String id();

        byte[] toBytes(T item);

        T fromBytes(byte[] stored);
    }

    /** About how many bytes an item takes in memory. It is asked inside the call that made the item. */
    long weigh(T item);

    /** Items with equal routes are written in order, one write at a time. Different routes are written side by side. */
    Object route(T item);

    /** The most items in one write. */
    default int maxItems() {
        return Integer.MAX_VALUE;
    }

    /** The most that the items of one write may weigh, unless it is a single one. */
    default long maxBytes() {
        return 1 << 20;
    }

    /**
     * Writes items of one route, and answers for each, in their order. It must not block. A stage that fails is the same
     * as {@link Answer.Failed} for all.
     */
    CompletionStage<List<Answer>> write(List<T> items);

    static List<Answer> forAll(List<?> items, Answer answer) {
        return Collections.nCopies(items.size(), answer);
    }
}
