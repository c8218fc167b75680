package io.millrace.blob.deployment.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.api.BlobInput;
import io.millrace.api.BlobOutput;
import io.millrace.api.CaptureFile;
import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Invocation;
import io.millrace.test.FailedEvent;
import io.millrace.test.TestHub;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.eclipse.microprofile.config.ConfigProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BlobBindingsTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = new QuarkusUnitTest()
            .withApplicationRoot(jar -> jar.addClasses(Bound.class, Note.class))
            .overrideConfigKey("quarkus.http.test-port", "0")
            .overrideConfigKey("millrace-local-hub.partitions", "1")
            .overrideConfigKey("millrace.functions.batch.batch.max-size", "3")
            .overrideConfigKey("millrace.functions.batch.batch.max-wait", "1h");

    record Note(String author, int number) {}

    @Singleton
    static class Bound {
        @EventHubTrigger("single")
        @BlobOutput("notes/{date:yyyy}/{author}/{partition}-{sequence}.json")
        Note single(Note note, Invocation call) {
            if (call.attempt() == 1) {
                throw new IllegalStateException("Not at first");
            }
            return note;
        }

        @EventHubTrigger("batch")
        @BlobOutput("batches/{partition}/{sequence}.jsonl")
        List<Note> batch(List<Note> notes) {
            return notes;
        }

        @EventHubTrigger("lookups")
        @EventHubOutput("found")
        String lookUp(
                String unused,
                @BlobInput("people/{key}.json") Optional<Note> note,
                @BlobInput("people/greeting.txt") String greeting) {
            return greeting + " " + note.map(Note::author).orElse("stranger");
        }

        @EventHubTrigger("notices")
        @EventHubOutput("found")
        String unpack(CaptureFile file) {
            return file.path() + " "
                    + file.events()
                            .map(event -> event.enqueuedTime() + " " + new String(event.body(), UTF_8))
                            .toList();
        }
    }

    @Inject
    TestHub hub;

    @BeforeEach
    void reset() {
        hub.reset();
    }

    @Test
    void aResultIsOneBlobWhoseNameStaysInItsFolderAndIsTheSameOnARetry() throws IOException {
        hub.send("single", new Note("../x", 1));
        hub.send("single", new Note(null, 2));

        assertThat(hub.deadLetters("single"))
                .singleElement()
                .extracting(FailedEvent::error)
                .asString()
                .contains("{author}");
        String year = Year.from(hub.events("single", String.class)
                        .getFirst()
                        .enqueuedTime()
                        .atOffset(ZoneOffset.UTC))
                .toString();
        assertThat(storage().resolve("notes/" + year + "/%2E.%2Fx/0-0.json"))
                .hasContent("{\"author\":\"../x\",\"number\":1}");
        try (Stream<Path> files = Files.walk(storage().resolve("notes"))) {
            assertThat(files.filter(Files::isRegularFile)).hasSize(1);
        }
    }

    @Test
    void aBatchIsJsonLines() {
        IntStream.range(0, 3).forEach(number -> hub.send("batch", new Note("a\nb", number)));
        hub.awaitHandled();

        assertThat(storage().resolve("batches/0/0-2.jsonl"))
                .content()
                .hasLineCount(3)
                .startsWith("{\"author\":\"a\\nb\",\"number\":0}\n");
    }

    @Test
    void eventsWaitForABlobThatAllOfThemNeed() throws IOException {
        Files.writeString(
                Files.createDirectories(storage().resolve("people")).resolve("ada.json"),
                "\uFEFF{\"author\":\"Ada\",\"number\":1}\r\n");
        hub.send("lookups", "ada", "event");
        hub.send("lookups", "nobody", "event");
        assertThatThrownBy(() -> hub.awaitHandled(Duration.ofMillis(500)))
                .hasMessageContaining("look-up has not caught up");

        Files.move(
                Files.writeString(storage().resolve("draft"), "\uFEFFHello"),
                storage().resolve("people/greeting.txt"));

        assertThat(hub.outputs("found", String.class)).containsExactlyInAnyOrder("Hello Ada", "Hello stranger");
        assertThat(hub.deadLetters("look-up")).isEmpty();
    }

    @Test
    void aCaptureFileComesFromTheConfiguredAccountWhateverItsNoticeNames() throws IOException {
        Path file = Files.createDirectories(storage().resolve("capture")).resolve("a b.avro");
        Schema schema = new Schema.Parser().parse("""
                {"type":"record","name":"EventData","namespace":"Microsoft.ServiceBus.Messaging","fields":[
                 {"name":"SequenceNumber","type":"long"},{"name":"Offset","type":"string"},{"name":"EnqueuedTimeUtc","type":"string"},
                 {"name":"SystemProperties","type":{"type":"map","values":["long","double","string","bytes"]}},
                 {"name":"Properties","type":{"type":"map","values":["long","double","string","bytes","null"]}},
                 {"name":"Body","type":["null","bytes"]}]}""");
        try (var writer =
                new DataFileWriter<GenericRecord>(new GenericDatumWriter<>(schema)).create(schema, file.toFile())) {
            writer.append(new GenericRecordBuilder(schema)
                    .set("SequenceNumber", 7L)
                    .set("Offset", "9")
                    .set("EnqueuedTimeUtc", "12/2/2021 2:58:24 PM")
                    .set("SystemProperties", Map.of())
                    .set("Properties", Collections.singletonMap("none", null))
                    .set("Body", ByteBuffer.wrap("body".getBytes(UTF_8)))
                    .build());
        }
        byte[] whole = Files.readAllBytes(file);
        Files.write(file.resolveSibling("cut.avro"), Arrays.copyOf(whole, whole.length - 20));
        String notice =
                "{\"%s\":\"Microsoft.EventHub.CaptureFileCreated\",\"data\":{\"fileUrl\":\"https://elsewhere.invalid/capture/%s\"}}";

        hub.send("notices", notice.formatted("type", "cut.avro"));
        hub.send(
                "notices",
                "[{\"eventType\":\"Other\"}," + notice.formatted("eventType", "a%20b.avro") + ","
                        + notice.formatted("type", "a%20b.avro") + "]");
        hub.send("notices", "{\"eventType\":\"Other\"}");
        hub.send("notices", notice.formatted("type", "%2e%2e/%2e%2e/secret"));

        assertThat(hub.outputs("found", String.class))
                .hasSize(2)
                .containsOnly("capture/a b.avro [2021-12-02T14:58:24Z body]");
        assertThat(hub.deadLetters("unpack"))
                .extracting(FailedEvent::error)
                .satisfiesExactly(
                        cut -> assertThat(cut).containsPattern("cut off|damaged"),
                        outside -> assertThat(outside).contains("no blob path"));
    }

    private static Path storage() {
        return Path.of(ConfigProvider.getConfig()
                .getValue("millrace.storage", String.class)
                .substring("file:".length()));
    }
}
