package io.millrace.functions.internal;

import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.Incoming;
import org.jspecify.annotations.Nullable;

/** An event for a function that takes bytes. Many look only at its properties, so its body is copied when it is first asked for. */
final class RawEvent extends Forwarded {
    private volatile byte @Nullable [] body;

    RawEvent(Incoming source) {
        super(source);
    }

    @Override
    public byte[] body() {
        byte[] copy = body;
        if (copy == null) {
            copy = source().body();
            body = copy;
        }
        return copy;
    }
}
