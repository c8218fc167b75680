package io.millrace.functions.internal;

import io.millrace.engine.internal.FunctionPolicy;
import io.millrace.engine.internal.Handler;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;

/**
 * An enabled function, ready for its trigger's extension to run.
 *
 * @param handler creates the bean, and throws an error fit for an operator if that fails
 * @param threads where its calls begin
 */
public record DeployedFunction(
        Binding trigger,
        FunctionsConfig.Tuning tuning,
        FunctionPolicy policy,
        Callable<Handler> handler,
        Executor threads) {}
