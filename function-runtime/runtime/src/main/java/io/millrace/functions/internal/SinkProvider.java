package io.millrace.functions.internal;

import io.millrace.engine.internal.Sink;

/** A bean by which an extension serves one kind of output. */
public interface SinkProvider {
    /** The {@link Binding#kind()} that it serves. */
    String kind();

    /** Called at start. It must not block, and gives equal sinks for bindings that name the same place. */
    Sink sink(Binding binding);
}
