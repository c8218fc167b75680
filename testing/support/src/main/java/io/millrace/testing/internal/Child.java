package io.millrace.testing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that a test started, with its output kept so that the test can wait for a line. */
public final class Child implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** For a whole build, on a busy machine. */
    private static final Duration PATIENCE_FOR_THE_END = Duration.ofMinutes(6);

    private final Process process;
    private final List<String> lines = new ArrayList<>();
    private final Thread reader;
    private boolean outputEnded;

    private Child(Process process) {
        this.process = process;
        this.reader = Thread.ofPlatform().daemon().start(this::collectOutput);
    }

    /** Starts a command that inherits none of the caller's Millrace settings. */
    public static Child start(Map<String, String> environment, List<String> command) {
        return start(Path.of("").toAbsolutePath(), environment, command);
    }

    /** The same, in another folder. */
    public static Child start(Path folder, Map<String, String> environment, List<String> command) {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("MILLRACE_") || name.startsWith("AZURE_"));
        builder.environment().putAll(environment);
        try {
            return new Child(builder.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts the same Java as this one, with the option that the property {@code child.option} holds. */
    public static Child java(Map<String, String> environment, String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java));
        Optional.ofNullable(System.getProperty("child.option")).ifPresent(command::add);
        command.addAll(List.of(arguments));
        return start(environment, command);
    }

    /** A file in the checkout. */
    public static String inProject(String path) {
        return Path.of(System.getProperty("checkout"), path).toString();
    }

    /** Waits for the first line that holds the pattern. */
    public synchronized Matcher awaitLine(String regex) {
        Pattern pattern = Pattern.compile(regex);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (int next = 0; ; next++) {
            while (next == lines.size()) {
                long left = deadline - System.nanoTime();
                if (outputEnded || left <= 0) {
                    throw new IllegalStateException("No line matched " + regex + " in:\n" + output());
                }
                try {
                    TimeUnit.NANOSECONDS.timedWait(this, left);
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }
            Matcher matcher = pattern.matcher(lines.get(next));
            if (matcher.find()) {
                return matcher;
            }
        }
    }

    public synchronized List<String> lines() {
        return List.copyOf(lines);
    }

    public String output() {
        return String.join("\n", lines());
    }

    public OutputStream input() {
        return process.getOutputStream();
    }

    /** Sends a signal by name, such as TERM, STOP or CONT. */
    public void signal(String name) {
        signal(process.toHandle(), name);
    }

    public static void signal(ProcessHandle process, String name) {
        start(Map.of(), List.of("sh", "-c", "kill -s " + name + " " + process.pid()))
                .awaitExit();
    }

    /** Sends SIGTERM and waits for the end. */
    public int terminate() {
        process.toHandle().destroy();
        return awaitExit();
    }

    public int awaitExit() {
        try {
            if (!process.waitFor(PATIENCE_FOR_THE_END.toSeconds(), TimeUnit.SECONDS)) {
                throw new IllegalStateException("The process did not end:\n" + output());
            }
            reader.join(PATIENCE);
            return process.exitValue();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Waits for the end, and gives the output if that was a success. */
    public String succeeded() {
        if (awaitExit() != 0) {
            throw new AssertionError("The process failed:\n" + output());
        }
        return output();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Where nothing reaps an orphan it stays a zombie, which counts as alive but has no command. */
    public static boolean hasEnded(ProcessHandle process) {
        return !process.isAlive() || process.info().command().isEmpty();
    }

    /** Kills it and all that it started, and waits, so that nothing still writes to a folder that is being deleted. */
    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroyForcibly();
        List<ProcessHandle> killed =
                descendants.stream().filter(ProcessHandle::destroyForcibly).toList();
        awaitExit();
        while (!killed.stream().allMatch(Child::hasEnded)) {
            Thread.onSpinWait();
        }
    }

    private void collectOutput() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            output.lines().forEach(this::add);
        } catch (IOException | UncheckedIOException e) {
            add("(output ended with " + e + ")");
        }
        synchronized (this) {
            outputEnded = true;
            notifyAll();
        }
    }

    private synchronized void add(String line) {
        lines.add(line);
        notifyAll();
    }
}
