package io.millrace.test;

import io.millrace.api.Event;
import io.millrace.api.Invocation;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An invocation for a plain unit test. Start with {@link #first}.
 *
 * @param rejected the events that the function has rejected, with their causes
 */
public record TestInvocation(
        String functionName, int attempt, long backlog, boolean stopRequested, Map<Event<?>, Throwable> rejected)
        implements Invocation {
    /** A first attempt, with no backlog. */
    public static TestInvocation first() {
        return new TestInvocation("test", 1, 0, false, Collections.synchronizedMap(new LinkedHashMap<>()));
    }

    public TestInvocation withAttempt(int other) {
        return new TestInvocation(functionName, other, backlog, stopRequested, rejected);
    }

    public TestInvocation withBacklog(long other) {
        return new TestInvocation(functionName, attempt, other, stopRequested, rejected);
    }

    public TestInvocation stopping() {
        return new TestInvocation(functionName, attempt, backlog, true, rejected);
    }

    @Override
    public void reject(Event<?> event, Throwable cause) {
        rejected.put(event, cause);
    }
}
