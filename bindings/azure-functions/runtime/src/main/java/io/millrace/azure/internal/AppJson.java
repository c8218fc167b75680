package io.millrace.azure.internal;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Reads and writes the app's own classes. */
public interface AppJson {
    @Nullable
    Object read(String json, Type type);

    String write(Object value);
}
