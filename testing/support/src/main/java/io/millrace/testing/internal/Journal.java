package io.millrace.testing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One process's record of the events that it handled. Each line is written at once, so it survives SIGKILL. */
public final class Journal {
    private static final String SUFFIX = ".journal";

    /** Times are microseconds on the machine's calendar clock, which all its processes share. */
    public record Handled(long process, String partition, long sequenceNumber, long began, long ended) {
        public String event() {
            return partition + "/" + sequenceNumber;
        }
    }

    private final OutputStream file;

    public Journal(Path folder) {
        try {
            // Not a channel, which an interrupt would close.
            file = new FileOutputStream(
                    folder.resolve(ProcessHandle.current().pid() + SUFFIX).toFile(), true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void add(String partition, long sequenceNumber, Instant began) {
        try {
            file.write((ProcessHandle.current().pid() + " " + partition + " " + sequenceNumber + " " + micros(began)
                            + " " + micros(Instant.now()) + "\n")
                    .getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What all the processes that share a folder have handled. */
    public static Journals read(Path folder) {
        List<Handled> all = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
            for (Path file : files) {
                String text = Files.readString(file);
                text.substring(0, text.lastIndexOf('\n') + 1)
                        .lines()
                        .map(line -> line.split(" "))
                        .forEach(fields -> all.add(new Handled(
                                Long.parseLong(fields[0]),
                                fields[1],
                                Long.parseLong(fields[2]),
                                Long.parseLong(fields[3]),
                                Long.parseLong(fields[4]))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        all.sort(Comparator.comparingLong(Handled::began));
        return new Journals(all);
    }

    public static long micros(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }
}
