package io.millrace.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.log.FileLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A partition's log of one segment, in a folder under the working one. */
final class Logs {
    private static final Path FOLDER =
            Path.of("target", "log-" + ProcessHandle.current().pid());
    private static final Path SEGMENT = FOLDER.resolve("0000000000000000000.log");
    private static final List<WireEvent> BATCH =
            Collections.nCopies(2, new WireEvent(EventEncoder.event(null, new byte[1], null, Map.of())));

    private Logs() {}

    static byte[] sample() {
        try {
            try (FileLog log = new FileLog(emptied())) {
                log.append(BATCH, "key", Instant.EPOCH);
                log.append(BATCH, null, Instant.EPOCH);
            }
            return Files.readAllBytes(SEGMENT);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whatever the file held, a log that opens takes a batch, and gives it back as its last. */
    static void recover(byte[] segment) throws IOException {
        emptied();
        Files.write(SEGMENT, segment);
        try (FileLog log = new FileLog(FOLDER)) {
            long before = log.properties().lastSequenceNumber();
            log.append(BATCH, null, Instant.EPOCH);
            try (EventLog.Cursor cursor = log.seek(StartPosition.OLDEST)) {
                List<byte[]> all = Stream.generate(cursor::next)
                        .takeWhile(Objects::nonNull)
                        .toList();
                assertThat(new WireEvent(all.getLast()).sequenceNumber()).isEqualTo(before + BATCH.size());
            }
        }
    }

    private static Path emptied() throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(FOLDER))) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        return FOLDER;
    }
}
