package io.millrace.azure.internal;

import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Incoming;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the argument that a function's trigger annotation is on. */
interface TriggerParameter {
    /** The events that could be read, and the argument for them. With none, the function is not called. */
    record Read(List<Incoming> events, @Nullable Object argument) {}

    Read read(Call call);
}
