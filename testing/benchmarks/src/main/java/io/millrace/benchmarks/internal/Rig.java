package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Azurite;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Tunnel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The processes of a soak: a hub, Azurite, and {@code millrace run}, which reaches both through relays that can be cut. */
final class Rig implements AutoCloseable {
    final Azurite azurite = Azurite.start();
    final StorageTap tap = new StorageTap(azurite.port());
    final Tunnel toStore = Tunnel.to(tap.port);
    final Tunnel toHub;
    final Child runner;
    final String connection;
    private final Path folder;
    private Child hub;
    private int hubPort;

    Rig(Path folder) {
        this.folder = folder;
        hub = startHub();
        Matcher line = hub.awaitLine("^MILLRACE_CONNECTION=(.*localhost:(\\d+);.*)");
        connection = line.group(1);
        hubPort = Integer.parseInt(line.group(2));
        toHub = Tunnel.to(hubPort);
        runner = millrace(
                Map.of(
                        "MILLRACE_CONNECTION",
                        connection.replace(":" + hubPort, ":" + toHub.port),
                        "MILLRACE_STORAGE",
                        Azurite.connectionString(toStore.port),
                        "JOURNAL_FOLDER",
                        folder.toString(),
                        "JOURNAL_CALL_TIME",
                        "1ms",
                        "MILLRACE_FUNCTIONS_FIRST_STAGE_ENABLED",
                        "true",
                        "MILLRACE_FUNCTIONS_SECOND_STAGE_ENABLED",
                        "true",
                        "MILLRACE_FUNCTIONS_JOURNALED_ENABLED",
                        "true",
                        // Gives an instance a capacity that the load can exceed without taking the whole machine.
                        "MILLRACE_FUNCTIONS_JOURNALED_RATE_LIMIT",
                        "400"),
                "run",
                Child.inProject("testing/apps/plain/target/quarkus-app/quarkus-run.jar"),
                "--port",
                "0",
                "--min",
                "2",
                "--max",
                "4");
        runner.awaitLine("\\[2] .*journaled reads");
    }

    /** The oldest first. */
    List<ProcessHandle> instances() {
        return runner.handle()
                .children()
                .sorted(Comparator.comparing((ProcessHandle instance) ->
                                instance.info().startInstant().orElse(Instant.MAX))
                        .thenComparingLong(ProcessHandle::pid))
                .toList();
    }

    /** Whether {@code millrace status --check} finds no problem. */
    boolean statusIsGreen() {
        return directly("status", "--check").awaitExit() == 0;
    }

    /** What the pipeline's second stage has committed as its total. */
    long counted() {
        Child command = directly("state", "get", "second-stage", "all");
        command.awaitExit();
        Matcher total = Pattern.compile("\"total\" *: *(\\d+)").matcher(command.output());
        return total.find() ? Long.parseLong(total.group(1)) : 0;
    }

    /** Runs a command that reaches the hub and the store without the relays. */
    private Child directly(String... arguments) {
        return millrace(
                Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", azurite.connectionString()), arguments);
    }

    void killHub() {
        hub.close();
    }

    void restartHub() {
        hub = startHub();
        hub.awaitLine("^MILLRACE_CONNECTION=");
    }

    @Override
    public void close() {
        runner.terminate();
        hub.close();
        toHub.close();
        toStore.close();
        tap.close();
        azurite.close();
    }

    private Child startHub() {
        return millrace(
                Map.of(),
                "hub",
                "--dir",
                folder.resolve("hub").toString(),
                "--port",
                Integer.toString(hubPort),
                "--hub",
                "events:" + Stage.PARTITIONS,
                "--hub",
                "orders:" + Stage.PARTITIONS,
                "--hub",
                "counts:2");
    }

    private static Child millrace(Map<String, String> environment, String... arguments) {
        return Child.java(
                environment,
                Stream.concat(Stream.of("-jar", Child.inProject("cli/target/millrace-cli.jar")), Stream.of(arguments))
                        .toArray(String[]::new));
    }
}
