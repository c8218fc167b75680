package io.millrace.common.internal;

import java.lang.System.Logger.Level;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one place where a failure of our own code is reported, as opposed to one of the network or of a function. */
public final class Bugs {
    private static final System.Logger LOG = System.getLogger("io.millrace");

    private static volatile Runnable onFatal = () -> {};

    private Bugs() {}

    /** An app ends its process here, so that its platform starts another. */
    public static void whenFatal(Runnable action) {
        onFatal = action;
    }

    /** For a failure after which the rest can go on. Nothing can after the heap is lost. */
    public static void report(Throwable bug) {
        if (Failures.unwrap(bug) instanceof VirtualMachineError) {
            fatal(bug);
        } else {
            LOG.log(Level.ERROR, "Millrace has a bug; please report it. " + Failures.trace(bug));
        }
    }

    /** For a failure that may have left the state of a partition half changed. */
    public static void fatal(Throwable bug) {
        try {
            LOG.log(
                    Level.ERROR,
                    "This instance cannot go on. Its partitions resume from their checkpoints. " + Failures.trace(bug));
        } finally {
            onFatal.run();
        }
    }

    /** Runs a task whose caller, such as a timer or a future, would keep an exception to itself. */
    public static void guard(Runnable task) {
        try {
            task.run();
        } catch (Throwable bug) {
            report(bug);
        }
    }

    /** Ends a chain of futures. Exactly one of the two is called, and what that throws is reported. */
    public static <T extends @Nullable Object> void whenDone(
            CompletionStage<T> stage, Consumer<? super T> onValue, Consumer<Throwable> onFailure) {
        stage.whenComplete((value, failure) -> guard(() -> {
            if (failure == null) {
                onValue.accept(value);
            } else {
                onFailure.accept(Failures.unwrap(failure));
            }
        }));
    }

    /** The same for a future that only a bug can fail. */
    public static <T extends @Nullable Object> void whenDone(CompletionStage<T> stage, Consumer<? super T> onValue) {
        whenDone(stage, onValue, Bugs::report);
    }
}
