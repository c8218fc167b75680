package io.millrace.spi;

import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Map;

/** What a provider may know and use of the function that it serves. */
public interface FunctionContext {
    /** Reads bytes as one type. Its errors name the member that is wrong, and the fix. */
    interface Reader {
        Object read(byte[] content) throws IOException;
    }

    String name();

    /** Whether a call has a list of events. */
    boolean batch();

    /** Whether its outputs are committed before they are written. */
    default boolean exactlyOnce() {
        return false;
    }

    /** Bytes as they are, text as UTF-8, and anything else as JSON by the app's mapper. */
    Payload encode(Object value);

    /** Reads by the same rules as the function's bodies. */
    Reader reader(Type type);

    /** What the outputs of the call on this thread should carry, such as its trace. */
    Map<String, Object> outputProperties();
}
