package io.millrace.functions.internal;

import io.millrace.access.internal.Settings;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds settings under {@code millrace.functions} that a slip in a name has made useless. */
final class StraySettings {
    private static final String PREFIX = "MILLRACE_FUNCTIONS_";
    private static final Set<String> KEYS = keys(FunctionsConfig.Tuning.class).collect(Collectors.toSet());

    private StraySettings() {}

    /** Gives each once, though the config lists an environment variable under two spellings. */
    static Collection<String> find(Iterable<String> settings, List<String> functions) {
        Map<String, String> stray = new TreeMap<>();
        Set<String> known = functions.stream()
                .map(function -> PREFIX + asVariable(function) + "_")
                .flatMap(prefix -> KEYS.stream().map(prefix::concat))
                .collect(Collectors.toSet());
        for (String setting : settings) {
            // Most are Quarkus' own, and this runs on the way to the first event.
            String name = setting.regionMatches(true, 0, PREFIX, 0, "millrace".length()) ? asVariable(setting) : "";
            if (name.startsWith(PREFIX) && !known.contains(name) && !setting.contains("*")) {
                stray.merge(name, setting, (first, second) -> name);
            }
        }
        return stray.values();
    }

    private static Stream<String> keys(Class<?> group) {
        return Arrays.stream(group.getDeclaredMethods()).flatMap(method -> {
            String key = asVariable(method.getName().replaceAll("(?=[A-Z])", "_"));
            boolean nested = FunctionsConfig.class.equals(method.getReturnType().getDeclaringClass());
            return nested ? keys(method.getReturnType()).map(inner -> key + "_" + inner) : Stream.of(key);
        });
    }

    private static String asVariable(String name) {
        return Settings.variable(name.replace("\"", ""));
    }
}
