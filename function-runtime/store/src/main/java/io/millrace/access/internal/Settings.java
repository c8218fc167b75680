package io.millrace.access.internal;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Settings by name, from wherever a program has them. A blank value counts as absent. */
public interface Settings {
    /** Its groups are the setting and the default. */
    Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:}]+)(?::([^}]*))?}");

    Pattern NOT_IN_A_VARIABLE = Pattern.compile("[^A-Za-z0-9]");

    Optional<String> get(String name);

    /** Finds a name as it is written, or else as its {@link #variable}. */
    static Settings of(Map<String, String> values) {
        return name -> Optional.ofNullable(values.getOrDefault(name, values.get(variable(name))))
                .filter(value -> !value.isBlank());
    }

    /** The environment variable for a setting. */
    static String variable(String name) {
        return NOT_IN_A_VARIABLE.matcher(name).replaceAll("_").toUpperCase(Locale.ROOT);
    }

    /** The setting that holds the connection with this name, which is empty for the default one. */
    static String connection(String name) {
        if (name.matches("(?s).*([=;]|://).*")) {
            throw new IllegalArgumentException(
                    "A binding's connection must be the name of a setting, but this one is a connection string. Put that in a setting, and give its name.");
        }
        return name.isEmpty() ? "millrace.connection" : "millrace.connections." + name;
    }

    /** A value without the quotes that Docker's env files, and pasting, leave around it. */
    static String unquoted(String value) {
        return value.strip().replaceFirst("(?s)^(['\"])(.*)\\1$", "$2").strip();
    }

    default Settings or(Settings fallback) {
        return name -> get(name).or(() -> fallback.get(name));
    }

    /** Fills in each {@code ${setting:default}}. */
    default String fill(String text) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(get(found.group(1))
                        .or(() -> Optional.ofNullable(found.group(2)))
                        .orElseThrow(() -> new IllegalArgumentException(
                                "${%s} is used, but is not set. Set it, or give a default as in ${%<s:value}."
                                        .formatted(found.group(1))))));
    }
}
