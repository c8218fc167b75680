package io.millrace.spi;

import io.millrace.api.Event;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the value of a parameter that has an input annotation. */
public interface Inlet {
    /** A bean by which an extension serves one kind of input. */
    interface Provider {
        /** The {@link Binding#kind()} that it serves. */
        String kind();

        /** Called once for each parameter. It must not block. */
        Inlet inlet(Binding binding, Type parameter, FunctionContext function);
    }

    /** Says that an input cannot be had for now, through no fault of the event. The event waits, and never becomes a dead letter. */
    final class Unavailable extends RuntimeException {
        public Unavailable(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    /** It may block, and calls may overlap. Throwing fails the call. */
    @Nullable
    Object value(List<? extends Event<?>> events) throws Exception;
}
