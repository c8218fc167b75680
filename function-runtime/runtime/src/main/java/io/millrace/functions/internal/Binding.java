package io.millrace.functions.internal;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.ConfigProvider;

/**
 * A trigger or output, as its annotation describes it.
 *
 * @param kind says which extension serves it
 */
public record Binding(String kind, Map<String, String> attributes) {
    /** Its groups are the setting and the default. */
    public static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:}]+)(?::([^}]*))?}");

    /** An attribute, with each {@code ${setting:default}} filled in. */
    public String resolve(String attribute) {
        return PLACEHOLDER
                .matcher(attributes.getOrDefault(attribute, ""))
                .replaceAll(found -> Matcher.quoteReplacement(ConfigProvider.getConfig()
                        .getOptionalValue(found.group(1), String.class)
                        .or(() -> Optional.ofNullable(found.group(2)))
                        .orElseThrow(() -> new ConfigurationException(
                                "A function's annotation uses ${%s}, which is not set. Set it, or give a default as in ${%<s:value}."
                                        .formatted(found.group(1))))));
    }
}
