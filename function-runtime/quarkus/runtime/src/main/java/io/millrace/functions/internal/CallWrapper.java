package io.millrace.functions.internal;

import io.millrace.engine.internal.call.Handler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A bean that watches every call. One that is switched off is no bean at all, and so costs nothing. */
public interface CallWrapper {
    Handler around(ConfiguredFunction function, Handler handler);

    /** Properties that the outputs of the call on this thread should carry, unless they have their own. */
    default Map<String, Object> outputProperties() {
        return Map.of();
    }

    /** The same from all of them. */
    static Map<String, Object> outputProperties(List<CallWrapper> wrappers) {
        Map<String, Object> all = Map.of();
        for (CallWrapper wrapper : wrappers) {
            Map<String, Object> more = wrapper.outputProperties();
            if (!more.isEmpty()) {
                all = new HashMap<>(all);
                all.putAll(more);
            }
        }
        return all;
    }
}
