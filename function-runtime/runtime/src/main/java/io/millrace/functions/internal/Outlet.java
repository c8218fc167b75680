package io.millrace.functions.internal;

import io.millrace.api.Event;
import io.millrace.engine.internal.Call;
import io.millrace.engine.internal.Sink;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where one of a function's outputs goes. */
public interface Outlet {
    /** A bean by which an extension serves one kind of output. */
    interface Provider {
        /** The {@link Binding#kind()} that it serves. */
        String kind();

        /** Called at start. It must not block, and uses equal {@link Sink}s for bindings that name the same place. */
        Outlet outlet(Binding binding, Wiring wiring);
    }

    /** Takes what one call gives to one output, and passes it to {@link Call#emit}. Throwing fails the call. */
    interface Writer {
        void add(@Nullable String key, Object body, Map<String, Object> properties);

        /** The function has returned. */
        default void finish() {}
    }

    /** Called on the call's thread, before the function is. */
    Writer open(Call call, List<? extends Event<?>> events);
}
