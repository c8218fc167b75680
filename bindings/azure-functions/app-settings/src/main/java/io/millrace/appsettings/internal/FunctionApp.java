package io.millrace.appsettings.internal;

import io.millrace.access.internal.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Answers for Millrace's settings from those of a Functions app. Ask it only for what is not set in Millrace's own terms.
 *
 * @param app the app's settings, with those of {@link HostJson} and {@link #nameSetting} behind them
 */
public record FunctionApp(Settings app) implements Settings {
    public static final String STORAGE = "AzureWebJobsStorage";

    /** The setting that holds the time zone of schedules. */
    public static final String TIME_ZONE = "millrace.azure-time-zone";

    private static final String NAMES = "AZURE_FUNCTION_NAME_";
    private static final String TRIGGERS = "AZURE_FUNCTION_TRIGGER_";
    private static final String CONNECTIONS = "millrace.connections.";
    private static final Pattern OF_A_FUNCTION = Pattern.compile("millrace\\.functions\\.([a-z0-9-]+)\\.(.+)");

    /** The setting that holds the name in a function's {@code @FunctionName}. */
    public static String nameSetting(String function) {
        return NAMES + Settings.variable(function);
    }

    /** The setting that holds the kind of a function's trigger. */
    public static String triggerSetting(String function) {
        return TRIGGERS + Settings.variable(function);
    }

    /** The name that an app which runs from its folder has been given, if any. */
    public static Optional<String> name(Settings settings) {
        return settings.get("WEBSITE_SITE_NAME");
    }

    public static boolean isNameSetting(String setting) {
        return setting.startsWith(NAMES);
    }

    @Override
    public Optional<String> get(String name) {
        return switch (name) {
            case "millrace.storage" -> connection(STORAGE);
            case "millrace.storage-container" ->
                connection(STORAGE)
                        .filter(unused -> app.get("millrace.storage").isEmpty())
                        .map(unused -> "azure-webjobs-eventhub");
            case "millrace.transport" ->
                host(HostJson.HUBS + "transportType")
                        .map(type -> type.equalsIgnoreCase("amqpWebSockets") ? "websockets" : "tcp");
            case "millrace.proxy" -> host(HostJson.HUBS + "webProxy");
            case TIME_ZONE ->
                app.get("WEBSITE_TIME_ZONE").or(() -> app.get("TZ")).map(zone -> zone.replaceFirst("^:", ""));
            case "millrace.http.route-prefix" -> host(HostJson.ROUTE_PREFIX);
            case "millrace.queue.encoding" -> host(HostJson.QUEUES + "messageEncoding");
            case "millrace.queue.batch-size" -> host(HostJson.QUEUES + "batchSize");
            case "millrace.queue.refill-at" ->
                // With one at a time, Azure takes no more until that has ended.
                host(HostJson.QUEUES + "newBatchThreshold")
                        .or(() -> host(HostJson.QUEUES + "batchSize")
                                .filter("1"::equals)
                                .map(one -> "0"));
            case "millrace.queue.max-poll-interval" -> span(HostJson.QUEUES + "maxPollingInterval");
            default -> {
                Matcher tuning = OF_A_FUNCTION.matcher(name);
                yield name.startsWith(CONNECTIONS)
                        ? connection(name.substring(CONNECTIONS.length()))
                        : tuning.matches()
                                ? app.get(nameSetting(tuning.group(1)))
                                        .flatMap(function -> tuning(function, tuning.group(2)))
                                        .or(() -> app.get(triggerSetting(tuning.group(1)))
                                                .filter("queue"::equals)
                                                .flatMap(queue -> ofAQueue(tuning.group(2))))
                                : Optional.empty();
            }
        };
    }

    /** Those keys that are set, and that have no effect given the others. */
    public List<String> idleKeys() {
        return tuning("", "batch.max-wait").isPresent()
                ? List.of()
                : Stream.of("minEventBatchSize", "maxWaitTime")
                        .map(HostJson.HUBS::concat)
                        .filter(key -> host(key).isPresent())
                        .toList();
    }

    /** Whether a setting switches a function off, by the name in its {@code @FunctionName}. */
    public boolean isDisabled(String function) {
        return tuning(function, "enabled").filter("false"::equals).isPresent();
    }

    /** The level of the logger that a function gets, by the most specific of host.json's categories. */
    public Optional<Level> logLevel(String function) {
        return Stream.of("Function." + function + ".User", "Function." + function, "Function", "default")
                .flatMap(category -> host(HostJson.LEVELS + category).stream())
                .findFirst()
                .map(level -> switch (level.strip().toLowerCase(Locale.ROOT)) {
                    case "trace" -> Level.ALL;
                    case "debug" -> Level.FINER;
                    case "information" -> Level.INFO;
                    case "warning" -> Level.WARNING;
                    case "error" -> Level.SEVERE;
                    case "critical", "none" -> Level.OFF;
                    default ->
                        throw new IllegalArgumentException("host.json has the log level '" + level
                                + "'. Use Trace, Debug, Information, Warning, Error, Critical or None.");
                });
    }

    /** A key of host.json, with {@code :} between its names. */
    public Optional<String> host(String key) {
        return setting(HostJson.PREFIX + ":" + key).or(() -> app.get(Settings.variable(HostJson.variable(key))));
    }

    private Optional<String> tuning(String function, String key) {
        return switch (key) {
            case "enabled" ->
                app.get("AzureWebJobs." + function + ".Disabled")
                        .or(() -> app.get("AzureWebJobs_" + function + "_Disabled"))
                        .map(disabled -> Boolean.toString(!disabled.strip().matches("(?i)true|1")));
            case "timeout" ->
                host("functionTimeout")
                        .map(limit -> limit.equals("-1") ? "3650d" : TimeSpans.asSetting("functionTimeout", limit));
            case "batch.max-size" ->
                host(HostJson.HUBS + "maxEventBatchSize")
                        .or(() -> host(HostJson.HUBS + "eventProcessorOptions:maxBatchSize"));
            case "batch.max-wait" ->
                host(HostJson.HUBS + "minEventBatchSize")
                        // We wait for a full batch or not at all, and a lower minimum is better met by not waiting.
                        .filter(least -> !least.equals("1")
                                && least.equals(
                                        tuning(function, "batch.max-size").orElse("100")))
                        .map(least -> TimeSpans.asSetting(
                                "maxWaitTime",
                                host(HostJson.HUBS + "maxWaitTime").orElse("00:01:00")));
            case "resume" -> host(HostJson.HUBS + "enableCheckpointing");
            case "start" -> host(HostJson.HUBS + "initialOffsetOptions:type").map(this::start);
            default -> Optional.empty();
        };
    }

    private Optional<String> ofAQueue(String key) {
        return switch (key) {
            case "retry.max-attempts" -> host(HostJson.QUEUES + "maxDequeueCount");
            case "retry.delay", "retry.max-delay" -> span(HostJson.QUEUES + "visibilityTimeout");
            default -> Optional.empty();
        };
    }

    private Optional<String> span(String key) {
        return host(key).map(text -> TimeSpans.asSetting(key, text));
    }

    private String start(String type) {
        return switch (type.toLowerCase(Locale.ROOT)) {
            case "fromstart" -> "oldest";
            case "fromend" -> "latest";
            case "fromenqueuedtime" ->
                host(HostJson.HUBS + "initialOffsetOptions:enqueuedTimeUtc")
                        .map(time -> time.matches(".*T.*([Zz]|[+-]\\d\\d:\\d\\d)")
                                ? time
                                : time.contains("T") ? time + "Z" : time + "T00:00:00Z")
                        .orElseThrow(() -> new IllegalArgumentException(
                                "initialOffsetOptions has fromEnqueuedTime, but no enqueuedTimeUtc."));
            default ->
                throw new IllegalArgumentException(
                        "initialOffsetOptions.type must be fromStart, fromEnd or fromEnqueuedTime.");
        };
    }

    /** A setting of the very name wins over those that describe an identity. */
    private Optional<String> connection(String name) {
        List<String> names = List.of("AzureWebJobs" + name, name);
        return Stream.concat(
                        names.stream().flatMap(each -> Stream.of(setting("ConnectionStrings:" + each), setting(each))),
                        names.stream().map(this::byIdentity))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<String> byIdentity(String name) {
        Function<String, Optional<String>> part = key -> setting(name + ":" + key);
        BiFunction<String, String, String> field = (key, ours) ->
                part.apply(key).map(value -> ";" + ours + "=" + value).orElse("");
        return part.apply("fullyQualifiedNamespace")
                .or(() -> part.apply("blobServiceUri"))
                .or(() -> part.apply("accountName")
                        .map(account -> "https://%s.blob.%s"
                                .formatted(account, part.apply("endpointSuffix").orElse("core.windows.net"))))
                .or(() -> part.apply("serviceUri"))
                .or(() -> part.apply("accountEndpoint"))
                .or(() -> part.apply("queueServiceUri"))
                .map(address -> address
                        + field.apply("queueServiceUri", "QueueEndpoint")
                        + field.apply("credential", "Authentication")
                        + field.apply("clientId", "ClientId")
                        + field.apply("managedIdentityResourceId", "ResourceId")
                        + field.apply("tenantId", "TenantId")
                        + field.apply("clientSecret", "ClientSecret"));
    }

    private Optional<String> setting(String key) {
        return app.get(key.replace(":", "__"))
                .or(() -> key.contains(":") ? app.get(key).or(() -> app.get(key.replace(':', '/'))) : Optional.empty());
    }
}
