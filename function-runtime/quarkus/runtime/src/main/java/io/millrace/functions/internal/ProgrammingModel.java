package io.millrace.functions.internal;

import io.millrace.engine.internal.call.Handler;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;

/** A bean that knows how to call the functions of one style, such as our own bean methods. */
public interface ProgrammingModel {
    /** The {@link FunctionDescription#model()} that it serves. */
    String name();

    /**
     * Called at start, where a bad setting should throw. The result creates the function, on a user thread, and is called
     * again for as long as it throws.
     */
    Callable<Handler> prepare(Wiring wiring);

    /** The same, for a model whose functions may commit their outputs and state. */
    default PreparedFunction prepareWhole(Wiring wiring) {
        return new PreparedFunction(prepare(wiring), List.of(), Optional.empty());
    }

    /** Where one function's calls begin, given where all others' do. */
    default Executor threads(Executor shared) {
        return shared;
    }
}
