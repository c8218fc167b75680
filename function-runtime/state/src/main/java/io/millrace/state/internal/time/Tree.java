package io.millrace.state.internal.time;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sorted set that never changes: adding or removing gives another, which shares all but one path with it. It is an AVL tree. */
public final class Tree<T extends Tree.Item> {
    /** Items sort by {@code time} and then by {@code tie}, and are the same if both are. */
    public interface Item {
        long time();

        long tie();

        /** The hub time before which it must be left alone. */
        long notBefore();

        /** About how many bytes it takes. */
        long weight();
    }

    private static final Tree<?> EMPTY = new Tree<>();
    private static final int NODE_BYTES = 48;

    private final @Nullable T item;
    private final Tree<T> left;
    private final Tree<T> right;
    private final int height;
    private final long weight;
    private final long leastNotBefore;

    private Tree() {
        item = null;
        left = this;
        right = this;
        height = 0;
        weight = 0;
        leastNotBefore = Long.MAX_VALUE;
    }

    private Tree(Tree<T> left, T item, Tree<T> right) {
        this.item = item;
        this.left = left;
        this.right = right;
        height = 1 + Math.max(left.height, right.height);
        weight = left.weight + NODE_BYTES + item.weight() + right.weight;
        leastNotBefore = Math.min(item.notBefore(), Math.min(left.leastNotBefore, right.leastNotBefore));
    }

    @SuppressWarnings("unchecked")
    public static <T extends Item> Tree<T> empty() {
        return (Tree<T>) EMPTY;
    }

    public boolean isEmpty() {
        return item == null;
    }

    public long weight() {
        return weight;
    }

    public @Nullable T first() {
        return left.item == null ? item : left.first();
    }

    public @Nullable T find(long time, long tie) {
        if (item == null) {
            return null;
        }
        int side = compare(time, tie, item);
        return side == 0 ? item : (side < 0 ? left : right).find(time, tie);
    }

    /** The first item with a later time. */
    public @Nullable T after(long time) {
        if (item == null) {
            return null;
        }
        return item.time() <= time ? right.after(time) : requireNonNullElse(left.after(time), item);
    }

    /** Among the items up to a time, the first of those with the least {@link Item#notBefore()}. */
    public @Nullable T soonest(long time) {
        if (item == null) {
            return null;
        }
        if (item.time() > time) {
            return left.soonest(time);
        }
        T best =
                left.leastNotBefore <= item.notBefore() ? requireNonNullElse(left.soonest(Long.MAX_VALUE), item) : item;
        T later = right.leastNotBefore < best.notBefore() ? right.soonest(time) : null;
        return later != null && later.notBefore() < best.notBefore() ? later : best;
    }

    public Tree<T> with(T added) {
        if (item == null) {
            return new Tree<>(this, added, this);
        }
        int side = compare(added.time(), added.tie(), item);
        return side == 0
                ? new Tree<>(left, added, right)
                : side < 0 ? balanced(left.with(added), item, right) : balanced(left, item, right.with(added));
    }

    public Tree<T> without(T removed) {
        if (item == null) {
            return this;
        }
        int side = compare(removed.time(), removed.tie(), item);
        if (side != 0) {
            return side < 0
                    ? balanced(left.without(removed), item, right)
                    : balanced(left, item, right.without(removed));
        }
        T next = right.first();
        return next == null ? left : balanced(left, next, right.without(next));
    }

    public List<T> toList() {
        List<T> items = new ArrayList<>();
        addTo(items);
        return items;
    }

    private void addTo(List<T> items) {
        if (item != null) {
            left.addTo(items);
            items.add(item);
            right.addTo(items);
        }
    }

    private static int compare(long time, long tie, Item other) {
        return time == other.time() ? Long.compare(tie, other.tie()) : Long.compare(time, other.time());
    }

    private static <T extends Item> Tree<T> balanced(Tree<T> left, T item, Tree<T> right) {
        if (left.height > right.height + 1) {
            return new Tree<>(left.right.height > left.left.height ? left.turnedLeft() : left, item, right)
                    .turnedRight();
        }
        if (right.height > left.height + 1) {
            return new Tree<>(left, item, right.left.height > right.right.height ? right.turnedRight() : right)
                    .turnedLeft();
        }
        return new Tree<>(left, item, right);
    }

    private Tree<T> turnedLeft() {
        return new Tree<>(new Tree<>(left, requireNonNull(item), right.left), requireNonNull(right.item), right.right);
    }

    private Tree<T> turnedRight() {
        return new Tree<>(left.left, requireNonNull(left.item), new Tree<>(left.right, requireNonNull(item), right));
    }
}
