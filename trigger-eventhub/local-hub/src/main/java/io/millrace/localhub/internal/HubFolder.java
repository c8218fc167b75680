package io.millrace.localhub.internal;

import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.log.FileLog;
import io.millrace.localhub.internal.model.Hub;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The hubs on disk: {@code DIR/HUB/hub.properties}, and a log in {@code DIR/HUB/PARTITION/}. One process holds it. */
final class HubFolder implements Closeable {
    static final int MAX_PARTITIONS = 1024;

    private static final String FORMAT = "1";
    private static final String DESCRIPTION = "hub.properties";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9._-]{0,253}[A-Za-z0-9])?");

    private record Description(Instant createdAt, int partitions) {}

    private final Path folder;
    private final FileChannel lock;
    private final List<EventLog> logs = new ArrayList<>();

    HubFolder(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.lock = FileChannel.open(folder.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (!tryLock()) {
            lock.close();
            throw new IOException("Another local hub is using " + folder + ". Stop it, or use another folder.");
        }
    }

    static boolean holds(Path folder, String name) {
        return Files.exists(folder.resolve(name.toLowerCase(Locale.ROOT)).resolve(DESCRIPTION));
    }

    /** Creates a hub, or adds partitions to it, unless it is as wanted already. */
    void ensure(String name, int partitions, Instant now) throws IOException {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name
                    + "' is not a valid hub name. Use letters and digits, with '.', '-' or '_' between them.");
        }
        if (partitions < 1 || partitions > MAX_PARTITIONS) {
            throw new IllegalArgumentException(
                    "A hub has 1 to %d partitions, not %d.".formatted(MAX_PARTITIONS, partitions));
        }
        Path hub = Files.createDirectories(folder.resolve(name.toLowerCase(Locale.ROOT)));
        Description old = Files.exists(hub.resolve(DESCRIPTION))
                ? read(hub)
                : new Description(now.truncatedTo(ChronoUnit.MILLIS), 0);
        if (partitions < old.partitions()) {
            throw new IllegalArgumentException(
                    "The hub '%s' has %d partitions, and cannot shrink to %d. Ask for %2$d, or delete %s."
                            .formatted(name, old.partitions(), partitions, hub));
        }
        String text = "format=%s\ncreated=%s\npartitions=%s\n"
                .formatted(FORMAT, old.createdAt(), Integer.toString(partitions));
        Files.move(
                Files.writeString(hub.resolve("hub.new"), text),
                hub.resolve(DESCRIPTION),
                StandardCopyOption.ATOMIC_MOVE);
    }

    List<Hub> openAll(Function<String, List<String>> groupsOf) throws IOException {
        List<Hub> hubs = new ArrayList<>();
        try (DirectoryStream<Path> folders =
                Files.newDirectoryStream(folder, hub -> Files.exists(hub.resolve(DESCRIPTION)))) {
            for (Path hub : folders) {
                Description description = read(hub);
                int firstLog = logs.size();
                for (int partition = 0; partition < description.partitions(); partition++) {
                    logs.add(new FileLog(hub.resolve(Integer.toString(partition))));
                }
                String name = hub.getFileName().toString();
                hubs.add(new Hub(
                        name, description.createdAt(), logs.subList(firstLog, logs.size()), hub, groupsOf.apply(name)));
            }
        }
        return hubs;
    }

    @Override
    public void close() throws IOException {
        logs.forEach(EventLog::close);
        lock.close();
    }

    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    private static Description read(Path hub) throws IOException {
        Path file = hub.resolve(DESCRIPTION);
        Properties properties = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            properties.load(in);
        }
        if (!FORMAT.equals(properties.getProperty("format"))) {
            throw new IOException(
                    file
                            + " is damaged, or was written by a later version of Millrace. Use that version, or another folder.");
        }
        return new Description(
                Instant.parse(properties.getProperty("created")),
                Integer.parseInt(properties.getProperty("partitions")));
    }
}
