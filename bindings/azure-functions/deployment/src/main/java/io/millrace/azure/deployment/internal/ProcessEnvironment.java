package io.millrace.azure.deployment.internal;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Changes what {@code System.getenv} answers in dev mode, whose process has started before any extension has a say. */
final class ProcessEnvironment {
    /** Ours, which a live reload may change or remove. */
    private static final Set<String> ADDED = new HashSet<>();

    private ProcessEnvironment() {}

    /** A variable that the process was started with stays as it is. */
    static synchronized void add(Map<String, String> variables) {
        if (variables.isEmpty() && ADDED.isEmpty()) {
            return;
        }
        try {
            Map<String, String> environment = writable();
            ADDED.forEach(environment::remove);
            ADDED.clear();
            variables.forEach((name, value) -> {
                if (environment.putIfAbsent(name, value) == null) {
                    ADDED.add(name);
                }
            });
        } catch (ReflectiveOperationException | InaccessibleObjectException closed) {
            throw new IllegalArgumentException(
                    "This JDK does not let dev mode set the variables of local.settings.json. Export them yourself, and rename that file.",
                    closed);
        }
    }

    @SuppressWarnings("unchecked")
    private static Map<String, String> writable() throws ReflectiveOperationException {
        Field bytes = Class.forName("java.lang.ProcessEnvironment").getDeclaredField("theEnvironment");
        Constructor<?> view =
                Class.forName("java.lang.ProcessEnvironment$StringEnvironment").getDeclaredConstructor(Map.class);
        AccessibleObject.setAccessible(new AccessibleObject[] {bytes, view}, true);
        return (Map<String, String>) view.newInstance(bytes.get(null));
    }
}
