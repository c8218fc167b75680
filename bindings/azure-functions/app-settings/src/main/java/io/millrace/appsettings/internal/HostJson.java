package io.millrace.appsettings.internal;

import io.millrace.access.internal.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * An app's host.json, read at build time.
 *
 * @param settings the keys that have an effect here, named as the variables that would override them
 * @param functions the only ones that are to run, or empty for all
 * @param ignored the other keys
 */
public record HostJson(Map<String, String> settings, List<String> functions, List<String> ignored) {
    public static final HostJson NONE = new HostJson(Map.of(), List.of(), List.of());
    public static final String FILE = "host.json";

    static final String PREFIX = "AzureFunctionsJobHost";
    static final String HUBS = "extensions:eventHubs:";

    private static final Pattern USED = Pattern.compile(
            "(?i)functionTimeout|extensions:queues:messageEncoding|" + HUBS
                    + "(maxEventBatchSize|eventProcessorOptions:maxBatchSize|minEventBatchSize|maxWaitTime|initialOffsetOptions:(type|enqueuedTimeUtc)|enableCheckpointing|transportType|webProxy)");

    public static HostJson read(Path file) throws IOException {
        Map<String, String> settings = new TreeMap<>();
        List<String> functions = new ArrayList<>();
        List<String> ignored = new ArrayList<>();
        JsonFile.values(file).forEach((key, value) -> {
            if (key.matches("(?i)functions:\\d+")) {
                functions.add(value);
            } else if (key.matches("(?i).*:webProxy") && value.contains("@")) {
                throw new IllegalArgumentException(
                        file
                                + " has a proxy's password, which the build would copy into the app. Set MILLRACE_PROXY instead.");
            } else if (USED.matcher(key).matches()) {
                settings.put(Settings.variable(variable(key)), value);
            } else if (!key.matches("(?i)version|\\$schema")) {
                ignored.add(key);
            }
        });
        return new HostJson(settings, functions, ignored);
    }

    /** Whether an environment variable overrides a key of host.json that has no effect here. */
    public static boolean overridesInVain(String variable) {
        String[] parts = variable.replace("__", ":").split(":", 2);
        return parts.length == 2
                && parts[0].equalsIgnoreCase(PREFIX)
                && !USED.matcher(parts[1]).matches();
    }

    static String variable(String key) {
        return (PREFIX + ":" + key).replace(":", "__");
    }
}
