package io.millrace.test;

import io.millrace.api.Output;
import io.millrace.api.OutputEvent;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An output that keeps what it is given, for a plain unit test. */
public final class TestOutput<T> implements Output<T> {
    private final List<OutputEvent<T>> events = new CopyOnWriteArrayList<>();

    @Override
    public void add(T value) {
        events.add(OutputEvent.of(value));
    }

    @Override
    public void add(OutputEvent<T> event) {
        events.add(event);
    }

    /** The bodies, in order. */
    public List<T> values() {
        return events.stream().map(OutputEvent::body).toList();
    }

    /** The same with their keys and properties. */
    public List<OutputEvent<T>> events() {
        return List.copyOf(events);
    }
}
