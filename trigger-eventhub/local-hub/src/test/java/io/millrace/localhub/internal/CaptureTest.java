package io.millrace.localhub.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.config.ConfigFile;
import io.millrace.localhub.internal.log.FileLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaptureTest {
    private static final Instant START = Instant.parse("2026-01-31T20:00:05Z");

    @TempDir
    Path folder;

    final AtomicReference<Instant> now = new AtomicReference<>(START);
    LocalHub hub;

    @AfterEach
    void stop() throws IOException {
        hub.close();
    }

    @Test
    void aWindowClosesByTimeOrBySizeAndAnEmptyOneMakesAFileToo() throws IOException {
        start();
        hub.send("orders", "key", "a".getBytes(UTF_8)).join();
        now.set(START.plusSeconds(60));
        assertThat(awaitFile("20/00/05")).singleElement().hasToString("""
                {"SequenceNumber": 0, "Offset": "0", "EnqueuedTimeUtc": "1/31/2026 8:00:05 PM", "SystemProperties": {"x-opt-partition-key": "key", \
                "x-opt-enqueued-time": 1769889605000}, "Properties": {}, "Body": "a"}""");

        IntStream.range(0, 2)
                .forEach(unused -> hub.send("orders", null, new byte[2000]).join());
        assertThat(awaitFile("20/01/05")).hasSize(1);
        assertThat(awaitFile("20/01/06")).hasSize(1);

        now.set(START.plusSeconds(200));
        assertThat(awaitFile("20/01/07")).isEmpty();
    }

    @Test
    void aWindowThatFormatOneLeftClosedIsDeliveredAndReadingGoesOnAfterIt() throws IOException {
        start();
        IntStream.range(0, 3)
                .forEach(unused -> hub.send("orders", null, new byte[1]).join());
        hub.close();
        Files.copy(
                Path.of("src/test/resources/golden/capture-1.json"),
                Files.createDirectories(folder.resolve("hub/orders/capture")).resolve("0.json"));
        Files.writeString(folder.resolve("hub/orders/capture/0.avro"), "the closed window");

        now.set(START.plusSeconds(120));
        start();

        assertThat(awaitFile("20/01/05"))
                .extracting(record -> record.get("SequenceNumber"))
                .containsExactly(2L);
        assertThat(file("20/00/05")).hasContent("the closed window");
    }

    @Test
    void aPropertyThatIsNullIsKept() throws IOException {
        start();
        hub.close();
        try (FileLog log = new FileLog(folder.resolve("hub/orders/0"))) {
            log.append(
                    List.of(new WireEvent(
                            EventEncoder.event(null, new byte[3000], null, Collections.singletonMap("note", null)))),
                    null,
                    START);
        }
        start();
        assertThat(awaitFile("20/00/05").getFirst().get("Properties")).hasToString("{note=null}");
    }

    private void start() throws IOException {
        Path config = Files.writeString(folder.resolve("hub.json"), """
                {"name": "ns", "hubs": [{"name": "orders", "partitions": 1, "capture": {"storage": "file:blobs", "interval": "1m", "bytes": 2000}}]}""");
        hub = LocalHub.start(
                folder.resolve("hub"),
                Map.of(),
                ConfigFile.read(config, HubOptions.DEFAULTS.withClock(now::get), Settings.of(Map.of())));
    }

    private List<GenericRecord> awaitFile(String time) throws IOException {
        await().until(() -> Files.exists(file(time)));
        try (DataFileReader<GenericRecord> reader =
                new DataFileReader<>(file(time).toFile(), new GenericDatumReader<>())) {
            return StreamSupport.stream(reader.spliterator(), false).toList();
        }
    }

    private Path file(String time) {
        return folder.resolve("blobs/capture/ns/orders/0/2026/01/31/" + time + ".avro");
    }
}
