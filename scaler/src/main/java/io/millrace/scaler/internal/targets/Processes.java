package io.millrace.scaler.internal.targets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.internal.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Runs instances as processes on this machine. */
public final class Processes implements Target, AutoCloseable {
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(30);

    /** An instance that lived this long did not fail at start. */
    private static final Duration HEALTHY_AFTER = Duration.ofSeconds(30);

    private static final Duration STOP_PATIENCE = Duration.ofSeconds(60);
    private static final int LONGEST_LAST_WORDS = 1000;

    /** {@code lastWords} is its latest line, with any that are indented below it, but without a stack trace. */
    private record Instance(
            int number,
            Process process,
            Instant startedAt,
            Liveness liveness,
            int functionPort,
            AtomicReference<String> lastWords) {}

    private final List<String> command;
    private final Map<String, String> environment;
    private final String version;
    private final Consumer<String> log;
    private final InstantSource clock;
    private final Deque<Instance> running = new ArrayDeque<>();
    private final List<Process> stopping = new ArrayList<>();
    private int wanted;
    private int started;
    private int failures;
    private Instant nextStart = Instant.EPOCH;
    private Optional<Instance> lastFailed = Optional.empty();
    private boolean closed;
    private boolean withFunctionPorts;
    /** Read without the lock, by a thread that must not wait for a process to start. */
    private volatile List<Integer> functionPorts = List.of();

    /** Instances get exactly this environment. {@code log} takes their lines, from many threads. */
    public Processes(
            List<String> command,
            Map<String, String> environment,
            String version,
            Consumer<String> log,
            InstantSource clock) {
        this.command = command;
        this.environment = environment;
        this.version = version;
        this.log = log;
        this.clock = clock;
    }

    /** For an app with HTTP functions, whose instances cannot all have the usual port. */
    public synchronized void giveEachAFunctionPort() {
        withFunctionPorts = true;
    }

    /** Those of the instances that are running or starting. */
    public List<Integer> functionPorts() {
        return functionPorts;
    }

    @Override
    public synchronized State state() {
        return new State(OptionalInt.of(wanted), Optional.of(version), false);
    }

    /** Also replaces instances that have ended, so it is worth calling with the same number. */
    @Override
    public synchronized void scaleTo(int instances) throws IOException {
        wanted = closed ? 0 : instances;
        noteExits();
        for (Instance dead : running.stream()
                .filter(instance -> instance.liveness().hasFailed(clock.instant()))
                .toList()) {
            log.accept("Instance %d fails its liveness check, so it is replaced.".formatted(dead.number()));
            stop(dead);
        }
        while (running.size() > wanted) {
            stop(running.getLast());
        }
        while (running.size() < wanted && !clock.instant().isBefore(nextStart)) {
            running.add(start());
        }
        functionPorts = running.stream().map(Instance::functionPort).toList();
    }

    @Override
    public synchronized Optional<Problem> trouble() {
        return lastFailed
                .filter(unused -> wanted > 0 && clock.instant().isBefore(nextStart.plus(HEALTHY_AFTER)))
                .map(ended -> new Problem(
                        "Instance [" + ended.number() + "] ended with exit code "
                                + ended.process().exitValue() + ". Its lines in the runner's output say why.",
                        "Its last was: " + ended.lastWords().get()));
    }

    /** Stops every instance gracefully, and waits for them. */
    @Override
    public void close() {
        List<Process> all;
        synchronized (this) {
            closed = true;
            try {
                scaleTo(0);
            } catch (IOException onlyWhenStarting) {
                throw new UncheckedIOException(onlyWhenStarting);
            }
            all = List.copyOf(stopping);
        }
        all.forEach(process -> process.onExit().join());
    }

    private void stop(Instance instance) {
        Process process = instance.process();
        running.remove(instance);
        process.toHandle().destroy();
        process.onExit()
                .orTimeout(STOP_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(late -> process.destroyForcibly());
        stopping.add(process);
    }

    private void noteExits() {
        stopping.removeIf(process -> !process.isAlive());
        for (Instance ended : running.stream()
                .filter(instance -> !instance.process().isAlive())
                .toList()) {
            running.remove(ended);
            Instant now = clock.instant();
            failures = ended.startedAt().plus(HEALTHY_AFTER).isBefore(now) ? 1 : failures + 1;
            Duration wait =
                    Collections.min(List.of(LONGEST_BACKOFF, Duration.ofSeconds(1L << Math.min(failures - 1, 10))));
            nextStart = now.plus(wait);
            lastFailed = Optional.of(ended);
            log.accept("Instance %d ended with exit code %d. The next starts in %d s."
                    .formatted(ended.number(), ended.process().exitValue(), wait.toSeconds()));
        }
    }

    private Instance start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().put("QUARKUS_HTTP_HOST", "127.0.0.1");
        builder.environment().putAll(environment);
        int port = freePort();
        int managementPort = freePort();
        int functionPort = freePort();
        if (withFunctionPorts) {
            builder.environment().put("MILLRACE_HTTP_PORT", Integer.toString(functionPort));
        }
        // We hold the other end of its input, which the system closes however we end, even by SIGKILL.
        builder.environment()
                .putAll(Map.of(
                        "QUARKUS_HTTP_PORT",
                        Integer.toString(port),
                        "QUARKUS_MANAGEMENT_PORT",
                        Integer.toString(managementPort),
                        "MILLRACE_STOP_AT_END_OF_INPUT",
                        "true",
                        "HOSTNAME",
                        "instance-" + (started + 1)));
        Instance instance = new Instance(
                ++started,
                builder.start(),
                clock.instant(),
                new Liveness(List.of(port, managementPort)),
                functionPort,
                new AtomicReference<>(""));
        Thread.ofPlatform().daemon().start(() -> relay(instance));
        return instance;
    }

    private void relay(Instance instance) {
        try (BufferedReader output = instance.process().inputReader(UTF_8)) {
            output.lines().forEach(line -> {
                log.accept("[" + instance.number() + "] " + line);
                instance.lastWords().updateAndGet(last -> lastWords(last, line));
            });
        } catch (IOException | UncheckedIOException ended) {
            // Its exit is reported in its place.
        }
    }

    private static String lastWords(String before, String line) {
        if (line.matches("\\s*|\\s+(at |\\.\\.\\. ).*")) {
            return before;
        }
        return Character.isWhitespace(line.charAt(0)) && before.length() < LONGEST_LAST_WORDS
                ? before + " " + line.strip()
                : line;
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
