package io.millrace.functions.internal;

import io.millrace.engine.internal.Handler;
import java.util.Map;

/** A bean that watches every call. One that is switched off is no bean at all, and so costs nothing. */
public interface CallWrapper {
    Handler around(FunctionDescription function, Handler handler);

    /** Properties that the outputs of the call on this thread should carry, unless they have their own. */
    default Map<String, Object> outputProperties() {
        return Map.of();
    }
}
