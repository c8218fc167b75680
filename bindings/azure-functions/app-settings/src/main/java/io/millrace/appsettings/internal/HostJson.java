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
 * An app's host.json, as it is read once, at a build or a start.
 *
 * @param settings the keys that have an effect here, named as the variables that would override them
 * @param functions the only ones that are to run, or empty for all
 *
 */
public record HostJson(Map<String, String> settings, List<String> functions) {
    public static final HostJson NONE = new HostJson(Map.of(), List.of());
    /** The setting that lists the other keys. */
    public static final String IGNORED = "AZURE_HOST_JSON_IGNORED";

    public static final String FILE = "host.json";

    static final String PREFIX = "AzureFunctionsJobHost";
    static final String HUBS = "extensions:eventHubs:";
    static final String QUEUES = "extensions:queues:";
    static final String LEVELS = "logging:logLevel:";
    static final String ROUTE_PREFIX = "extensions:http:routePrefix";

    private static final Pattern USED = Pattern.compile(
            "(?i)functionTimeout|" + ROUTE_PREFIX + "|" + LEVELS + ".*|" + QUEUES
                    + "(messageEncoding|batchSize|newBatchThreshold|maxDequeueCount|maxPollingInterval|visibilityTimeout)|"
                    + HUBS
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
                // A blank setting counts as absent, but a blank prefix means none.
                settings.put(
                        Settings.variable(variable(key)), key.equalsIgnoreCase(ROUTE_PREFIX) ? "/" + value : value);
            } else if (!key.matches("(?i)version|\\$schema|extensionBundle:.*")) {
                ignored.add(key);
            }
        });
        if (!ignored.isEmpty()) {
            settings.put(IGNORED, String.join(", ", ignored).replace("$", ""));
        }
        return new HostJson(settings, functions);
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
