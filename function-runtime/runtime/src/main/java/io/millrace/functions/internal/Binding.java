package io.millrace.functions.internal;

import io.millrace.access.internal.Settings;
import java.util.Map;
import org.eclipse.microprofile.config.ConfigProvider;

/**
 * A trigger, input or output, as its annotation describes it.
 *
 * @param kind says which extension serves it
 */
public record Binding(String kind, Map<String, String> attributes) {
    /** The running app's settings. */
    public static final Settings SETTINGS = name ->
            ConfigProvider.getConfig().getOptionalValue(name, String.class).filter(value -> !value.isBlank());

    /** An attribute as it was written, or empty. */
    public String attribute(String name) {
        return attributes.getOrDefault(name, "");
    }

    /** An attribute, with each {@code ${setting:default}} filled in. */
    public String resolve(String name) {
        return SETTINGS.fill(attribute(name));
    }
}
