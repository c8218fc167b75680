package io.millrace.nexmark.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.KeyHash;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Both brokers run in this process, so that each side's CPU is that of its own. */
@Command(
        name = "bench nexmark",
        mixinStandardHelpOptions = true,
        description =
                "Nexmark queries 5, 8, 11 and 17 beside Kafka Streams and Flink. About 25 minutes, and 12 GB of memory.")
public final class Nexmark implements Callable<Integer> {
    static final int PARTITIONS = 4;

    private static final List<String> JVM = List.of("-Xms2g", "-Xmx2g", "-XX:+UseParallelGC");
    private static final String ROW = "  %-26s %18s %10s %16s";

    @Option(names = "--queries", split = ",", description = "Of ${COMPLETION-CANDIDATES} (default: all).")
    List<Query> queries = List.of(Query.values());

    @Option(
            names = "--events",
            description = "How many a query reads; query 8, whose events are larger, reads half (default: 12000000).")
    int events = 12_000_000;

    @Option(names = "--seconds", description = "After which a side is stopped (default: 45).")
    int seconds = 45;

    @Option(
            names = "--rivals",
            split = ",",
            description =
                    "Of kafka-streams/heap, kafka-streams/rocksdb, flink/heap and flink/rocksdb; or none (default: all).")
    List<String> rivals = List.of("kafka-streams/heap", "kafka-streams/rocksdb", "flink/heap", "flink/rocksdb");

    @Option(names = "--java-option", description = "One more for Millrace's process, as for a profiler.")
    List<String> javaOptions = new ArrayList<>();

    public static void main(String[] arguments) {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
        System.exit(new CommandLine(new Nexmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (Query query : queries) {
            Path folder = Files.createTempDirectory("millrace-nexmark-");
            try (Broker broker = new Broker(folder)) {
                compare(query, broker, folder);
            } finally {
                Utils.delete(folder.toFile());
            }
        }
        return 0;
    }

    private void compare(Query query, Broker broker, Path folder) throws IOException, InterruptedException {
        List<String> chosen =
                rivals.stream().filter(rival -> !rival.equals("none")).toList();
        Map<String, List<MemoryLog>> hubs = Stream.concat(query.topics().stream(), Stream.of("counts", "answers"))
                .collect(Collectors.toMap(
                        hub -> hub,
                        hub -> Stream.generate(MemoryLog::new).limit(PARTITIONS).toList()));
        query.topics().forEach(broker::create);
        List<Events.Fact> facts =
                Events.make(query, query == Query.Q8 ? events / 2 : events, (topic, key, time, json) -> {
                    requireNonNull(hubs.get(topic))
                            .get(KeyHash.partition(key, PARTITIONS))
                            .append(
                                    List.of(new WireEvent(EventEncoder.event(null, json, null, Map.of()))),
                                    key,
                                    Instant.ofEpochMilli(time));
                    if (!chosen.isEmpty()) {
                        broker.send(topic, key, time, json);
                    }
                });
        broker.flush();
        Map<String, Query.Answer> expected = query.answers(facts);
        print("%n%s, %s: %,d events", query, query.title, facts.size());
        print(ROW, "", "CPU-s per million", "read", "answers checked");
        double ours = show("millrace", millrace(query, hubs, folder, facts, expected));
        double best = Double.MAX_VALUE;
        for (String rival : chosen) {
            String[] parts = rival.split("/", -1);
            String topic = rival.replace('/', '-');
            broker.create(topic);
            Child process = java(
                    Map.of(),
                    "-jar",
                    Child.inProject("testing/nexmark/%s/target/nexmark-%1$s.jar".formatted(parts[0])),
                    query.name(),
                    parts[1],
                    broker.address,
                    topic,
                    folder.resolve(topic).toString());
            best = Math.min(
                    best,
                    show(
                            rival,
                            Run.of(
                                    process,
                                    Duration.ofSeconds(seconds),
                                    facts,
                                    expected,
                                    () -> broker.answers(topic))));
        }
        if (!chosen.isEmpty()) {
            print("  Millrace uses %.0f%% of the CPU of the cheapest.", 100 * ours / best);
        }
    }

    private Run millrace(
            Query query,
            Map<String, List<MemoryLog>> logs,
            Path folder,
            List<Events.Fact> facts,
            Map<String, Query.Answer> expected)
            throws IOException, InterruptedException {
        List<Hub> hubs = logs.entrySet().stream()
                .map(hub -> new Hub(
                        hub.getKey(),
                        Instant.EPOCH.plusSeconds(1),
                        List.<EventLog>copyOf(hub.getValue()),
                        folder,
                        List.of()))
                .toList();
        try (LocalHub hub = new LocalHub(hubs, HubOptions.DEFAULTS, () -> {})) {
            Map<String, String> settings = new HashMap<>(Map.of(
                    "MILLRACE_CONNECTION",
                    hub.connectionString(),
                    "MILLRACE_STORAGE",
                    "file:" + folder.resolve("storage")));
            query.functions.forEach(
                    function -> settings.put(Settings.variable("millrace.functions." + function + ".enabled"), "true"));
            Child process = java(
                    settings,
                    Stream.concat(
                                    javaOptions.stream(),
                                    Stream.of(
                                            "-jar",
                                            Child.inProject(
                                                    "testing/nexmark/millrace/target/quarkus-app/quarkus-run.jar")))
                            .toArray(String[]::new));
            return Run.of(
                    process,
                    Duration.ofSeconds(seconds),
                    facts,
                    expected,
                    () -> answers(requireNonNull(logs.get("answers"))));
        }
    }

    private static Map<String, String> answers(List<MemoryLog> partitions) {
        Map<String, String> answers = new HashMap<>();
        for (MemoryLog partition : partitions) {
            EventLog.Cursor cursor = partition.seek(StartPosition.OLDEST);
            for (byte[] stored = cursor.next(); stored != null; stored = cursor.next()) {
                WireEvent event = new WireEvent(stored);
                answers.put(event.partitionKey().orElseThrow(), new String(event.body(), UTF_8));
            }
        }
        return answers;
    }

    private static Child java(Map<String, String> environment, String... arguments) {
        return Child.java(
                environment, Stream.concat(JVM.stream(), Stream.of(arguments)).toArray(String[]::new));
    }

    private static double show(String side, Run run) {
        print(
                ROW,
                side,
                String.format(Locale.ROOT, "%.2f", run.cpuPerMillion()),
                Math.round(100 * run.share()) + "%",
                String.format(Locale.ROOT, "%,d", run.checked()));
        return run.cpuPerMillion();
    }

    @SuppressWarnings({"AnnotateFormatMethod", "SystemOut"})
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
