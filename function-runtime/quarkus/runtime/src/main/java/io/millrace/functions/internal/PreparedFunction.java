package io.millrace.functions.internal;

import io.millrace.engine.internal.call.Handler;
import io.millrace.spi.Sink;
import io.millrace.state.internal.model.Definition;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/**
 * A function that is connected to its bindings.
 *
 * @param handler creates the function, on a user thread, and is called again for as long as it throws
 * @param sinks where its outputs go, if they are committed first
 */
public record PreparedFunction(Callable<Handler> handler, List<Sink.Durable<?>> sinks, Optional<Definition> state) {}
