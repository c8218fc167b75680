package io.millrace.engine.internal.call;

import io.millrace.api.Invocation;
import io.millrace.spi.Outputs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a function: its events going in, and its outputs and rejections coming out. Any thread may use it. */
public interface Call extends Invocation, Outputs {
    /** In the partition's order. */
    List<Incoming> events();

    /** Whether the call has outlasted its timeout or its partition, so that its result will be ignored. */
    boolean interrupted();

    /** Says about how much heap the call's bodies take once they are decoded, so that later calls can be admitted to fit. */
    void decoded(long bytes);

    /** Gives whoever asked for the call an answer, as an HTTP request needs. */
    void reply(Object answer);

    /** What an outer handler has left for an inner one, such as the state of the call's key. */
    @Nullable
    Object attachment();
}
