package io.millrace.engine.internal.lane;

import java.util.List;
import java.util.function.Consumer;

/** Letters that go straight to the store. An event is not finished while its letter is being stored or removed. */
final class StoredLetters implements Letters {
    /** Few enough that the store can take them all within a drain. */
    private static final int MAX_UNDER_WAY = 32;

    private final Consumer<Effect> effects;
    private final Consumer<List<Task>> finish;

    /** Events up to this may have a letter that an earlier owner wrote when it set them aside. */
    private final long inherited;

    private long through;
    private int underWay;

    StoredLetters(long inherited, Consumer<Effect> effects, Consumer<List<Task>> finish) {
        this.inherited = inherited;
        this.through = inherited;
        this.effects = effects;
        this.finish = finish;
    }

    /** As in {@link Mark#lettersThrough}. */
    long through() {
        return through;
    }

    int underWay() {
        return underWay;
    }

    @Override
    public boolean backedUp() {
        return underWay >= MAX_UNDER_WAY;
    }

    @Override
    public void storeFinal(Task task, Throwable cause, int failures) {
        task.fate = Task.Fate.DEAD;
        if (task.letter == Task.Letter.NONE) {
            store(task, cause, failures, false);
        } else if (task.letter == Task.Letter.STORED) {
            finish.accept(List.of(task));
        }
    }

    @Override
    public void storeOnTrial(Task task, Throwable cause) {
        through = Math.max(through, task.sequenceNumber);
        store(task, cause, task.failures(), true);
    }

    @Override
    public void handled(List<Task> tasks) {
        if (tasks.getFirst().sequenceNumber > through) {
            finish.accept(tasks);
            return;
        }
        for (Task task : tasks) {
            task.fate = Task.Fate.HANDLED;
            if (task.letter == Task.Letter.STORED
                    || (task.letter == Task.Letter.NONE && task.sequenceNumber <= inherited)) {
                remove(task);
            } else if (task.letter == Task.Letter.NONE) {
                finish.accept(List.of(task));
            }
        }
    }

    void stored(Task task) {
        underWay--;
        task.letter = Task.Letter.STORED;
        if (task.fate == Task.Fate.DEAD) {
            finish.accept(List.of(task));
        } else if (task.fate == Task.Fate.HANDLED) {
            remove(task);
        }
    }

    void removed(Task task) {
        underWay--;
        finish.accept(List.of(task));
    }

    private void store(Task task, Throwable cause, int failures, boolean onTrial) {
        underWay++;
        task.letter = Task.Letter.WRITING;
        effects.accept(new Effect.StoreLetter(task, task.event(), cause, failures, onTrial));
    }

    private void remove(Task task) {
        underWay++;
        effects.accept(new Effect.RemoveLetter(task, task.event()));
    }
}
