package io.millrace.engine.internal.lane;

import java.util.List;
import java.util.function.Consumer;

/** Letters that are committed with all else, so that their events are finished at once. */
record LedgerLetters(Ledger ledger, Consumer<List<Task>> finish) implements Letters {
    @Override
    public boolean backedUp() {
        return ledger.backedUp();
    }

    @Override
    public void storeFinal(Task task, Throwable cause, int failures) {
        ledger.deadLetter(task.event(), cause, failures, false);
        finish.accept(List.of(task));
    }

    @Override
    public void storeOnTrial(Task task, Throwable cause) {
        task.letter = Task.Letter.STORED;
        ledger.deadLetter(task.event(), cause, task.failures(), true);
    }

    @Override
    public void handled(List<Task> tasks) {
        finish.accept(tasks);
    }
}
