package io.millrace.functions.internal;

import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import org.jboss.logmanager.MDC;

/** Names the function, the partition and the call's first event in the context of each line that a call logs. */
final class LogContext implements CallWrapper {
    @Override
    public Handler around(ConfiguredFunction function, Handler handler) {
        return call -> {
            Incoming first = call.events().getFirst();
            MDC.put("function", function.description().name());
            MDC.put("partition", first.partition());
            MDC.put("sequenceNumber", Long.toString(first.sequenceNumber()));
            try {
                return handler.handle(call);
            } finally {
                MDC.clear();
            }
        };
    }
}
