package io.millrace.spi;

import io.millrace.api.Event;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where one of a function's outputs goes. */
public interface Outlet {
    /** A bean by which an extension serves one kind of output. */
    interface Provider {
        /** The {@link Binding#kind()} that it serves. */
        String kind();

        /** Called at start, once for each annotation. It must not block. */
        Outlet outlet(Binding binding, FunctionContext function);
    }

    /** Takes what one call gives to one output, and passes it to {@link Outputs#emit}. Throwing fails the call. */
    interface Writer {
        void add(@Nullable String key, Object body, Map<String, @Nullable Object> properties);

        /** The function has returned. */
        default void finish() {}
    }

    /** Called on the call's thread. */
    Writer open(Outputs call, List<? extends Event<?>> events);

    /** All the sinks that it emits to, if they are durable. Without any, no function with state or {@code @ExactlyOnce} can use it. */
    default List<Sink.Durable<?>> durableSinks() {
        return List.of();
    }

    /** An outlet that emits only to this sink. */
    static Outlet to(Sink.Durable<?> sink, Outlet outlet) {
        return new Outlet() {
            @Override
            public Writer open(Outputs call, List<? extends Event<?>> events) {
                return outlet.open(call, events);
            }

            @Override
            public List<Sink.Durable<?>> durableSinks() {
                return List.of(sink);
            }
        };
    }
}
