package io.millrace.host.internal.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.internal.call.Mark;
import io.millrace.host.internal.records.Member.Duty;
import io.millrace.host.internal.records.Member.PartitionReport;
import io.millrace.spi.Binding;
import io.millrace.store.Entry;
import io.millrace.store.internal.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds every stored format against a golden file. A change that fails here needs a new format and a migration. */
class FormatTest {
    private static final Path GOLDEN = Path.of("src/test/resources/golden/store-1.json");
    /** The same format with every optional member that it has gained since. A host that does not know one ignores it. */
    private static final Path WITH_OPTIONS = GOLDEN.resolveSibling("store-1-optional.json");

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Group GROUP = new Group("Contoso.servicebus.windows.net", "Readings", "$Default");
    private static final Checkpoint CHECKPOINT = new Checkpoint(
            9007199254740993L,
            "3:17",
            Optional.of(Instant.ofEpochMilli(2000)),
            BitSet.valueOf(new long[] {6}),
            new Checkpoint.Lineage(Optional.of(Instant.ofEpochMilli(1000)), 2, 799, 1, Optional.empty()),
            -1,
            Crashes.NONE,
            null);
    private static final Member MEMBER = new Member(
            "millrace-a",
            Member.Role.WORKING,
            3,
            null,
            List.of(new Duty(
                    "check", GROUP.path(), "1 2", false, new Member.Work(5000, 9, 90, 700, 1), false, false, null, 0)),
            List.of(new PartitionReport("check", "0", 41, 50, null, 2000L, "Ünwell", 0, false, null)),
            List.of(new Member.Trouble("Trouble", 0)));
    private static final DeadLetter LETTER =
            new DeadLetter("Readings", "0", 37, 2000, 3000, 5, "java.lang.Error: é", null, null, null);
    private static final Reader READER = new Reader("My App", "check", 4, 500L);
    private static final Redrive REDRIVE = new Redrive(
            "check", new DeadLetter.Filter(1, 2, "0", 37L, "error"), 2.5, "", LETTER.id(), 1, 0, false, null);
    private static final PublishedFunction FUNCTION = PublishedFunction.of("My App", "check", GROUP);
    private static final Scaling SCALING = new Scaling(3, "Because.", "v1", Map.of());

    private static final Checkpoint FULL_CHECKPOINT = CHECKPOINT
            .movedTo(new Mark(Optional.empty(), CHECKPOINT.beyond(), 9007199254740999L))
            .with(CHECKPOINT.lineage().plusExpired(1, Instant.ofEpochMilli(4000)))
            .with(new Crashes(2, 7, 6, 1));
    private static final Member FULL_MEMBER = new Member(
            "millrace-a",
            Member.Role.WORKING,
            3,
            new Member.Build("b1", List.of("check")),
            List.of(new Duty("check", GROUP.path(), "", true, Member.Work.NONE, true, true, null, 0)),
            List.of(new PartitionReport("check", "0", 41, 50, 45L, 2000L, "Slow. Very.", 5, true, null)),
            List.of(new Member.Trouble("Trouble. Detail.", 8)));
    private static final DeadLetter FULL_LETTER =
            new DeadLetter("Readings", "0", 37, 2000, 3000, 5, "inner", "outer", "r1", null);
    private static final PublishedFunction FULL_FUNCTION = new PublishedFunction(
            "My App",
            "check",
            "",
            GROUP,
            false,
            new Binding("queue", Map.of("value", "work")),
            "it has routes",
            null,
            List.of(),
            List.of(),
            List.of());

    private final MemoryStore store = new MemoryStore(InstantSource.fixed(Instant.EPOCH));
    private final GroupRecords group = new GroupRecords(store, GROUP);
    private final AppRecords app = new AppRecords(store, "My App");

    @Test
    void whatIsWrittenIsFormatOne() throws IOException {
        group.putCheckpoint("0", CHECKPOINT, null);
        group.putOwnership("0", new Ownership("millrace-a", "t1"), null);
        group.putOwnership("1", Ownership.RELEASED, null);
        group.putReader(READER, null);
        app.publish(FUNCTION);
        app.join(MEMBER);
        app.pause("check");
        app.putScaling(SCALING);
        app.putWeights("check", List.of(1, 9));

        app.putRedrive("r1", REDRIVE, null);
        app.deadLetters("check").add(LETTER, new DeadLetter.Content(new byte[] {0, -1}, "trace"));

        // Hosts no longer keep this marker, and ignore one that they find.
        assertThat(written())
                .isEqualTo(
                        ((ObjectNode) JSON.readTree(GOLDEN.toFile())).without("_millrace/live/my+app/allowance.check"));
    }

    @Test
    void itsOptionalMembersAreWrittenAsEver() throws IOException {
        group.putCheckpoint("0", FULL_CHECKPOINT, null);
        app.publish(FULL_FUNCTION);
        app.join(FULL_MEMBER);
        app.prove("check", "b1");
        app.putRedrive("r1", REDRIVE.leftTo("3"), null);
        app.deadLetters("check").add(FULL_LETTER, new DeadLetter.Content(new byte[0], ""));
        app.deadLetters("check").countChanged(5000);

        assertThat(written()).as("see target/store-written.json").isEqualTo(JSON.readTree(WITH_OPTIONS.toFile()));
    }

    @Test
    void itsOptionalMembersStillOpen() throws IOException {
        load(WITH_OPTIONS);

        assertThat(group.checkpoints()).isEqualTo(Map.of("0", FULL_CHECKPOINT));
        assertThat(app.functions()).containsExactly(FULL_FUNCTION);
        assertThat(app.live(Live.EMPTY).heardFrom(Instant.EPOCH)).containsExactly(FULL_MEMBER);
        assertThat(app.isProven("check", "b1")).isTrue();
        assertThat(app.redrive("r1").orElseThrow().value().waitsFor()).isEqualTo("3");
        assertThat(app.deadLetters("check").list(DeadLetter.Filter.ALL)).containsExactly(FULL_LETTER);
    }

    @Test
    void formatOneStillOpensWhole() throws IOException {
        load(GOLDEN);

        Live live = app.live(Live.EMPTY);
        assertThat(group.checkpoints()).isEqualTo(Map.of("0", CHECKPOINT));
        assertThat(group.ownership("0").orElseThrow().value()).isEqualTo(new Ownership("millrace-a", "t1"));
        assertThat(group.reader().orElseThrow().value()).isEqualTo(READER);
        assertThat(AppRecords.allFunctions(store)).containsExactly(FUNCTION);
        assertThat(live.heardFrom(Instant.EPOCH)).containsExactly(MEMBER);
        assertThat(live.scaling().orElseThrow().value()).isEqualTo(SCALING);
        assertThat(live.weights()).isEqualTo(Map.of("check", List.of(1, 9)));
        assertThat(live.paused()).containsExactly("check");
        assertThat(live.redrives().get("r1").value()).isEqualTo(REDRIVE);
        assertThat(app.deadLetters("check").list(DeadLetter.Filter.ALL)).containsExactly(LETTER);
        assertThat(app.deadLetters("check").content(LETTER).orElseThrow().event())
                .containsExactly(0, -1);
    }

    @Test
    void aLaterFormatIsRefusedRatherThanMisread() {
        store.create(
                GROUP.path() + "/checkpoint/0",
                Map.of("offset", "1", "sequencenumber", "1", "millrace", "{\"format\":2}"),
                new byte[0]);

        assertThatThrownBy(() -> group.checkpoint("0")).hasMessageContaining("later version of Millrace");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'format':1,'role':'WORKING','pages':1}",
                "{'format':1,'role':'WORKING','pages':1,'duties':[null],'partitions':[],'troubles':[]}",
                "{'format':1,'role':'WORKING','pages':1,'duties':[{}],'partitions':[],'troubles':[]}",
                "{'format':1,'role':7}"
            })
    void aDamagedRecordIsRefusedByItsName(String json) {
        store.create("_millrace/live/my+app/member.m", Map.of("millrace", json.replace('\'', '"')), new byte[0]);

        assertThatThrownBy(() -> app.live(Live.EMPTY))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("member.m is damaged");
    }

    @Test
    void aMembersPagesAreReadOnlyAsFarAsTheyGoWhateverItsCountSays() throws IOException {
        String first = "{'format':1,'role':'WORKING','pages':2000000000,'duties':[],'partitions':[],'troubles':[]}";
        store.create("_millrace/live/my+app/member.m", Map.of("millrace", first.replace('\'', '"')), new byte[0]);
        store.create("_millrace/live/my+app/page.m.2", Map.of("millrace", "never read"), new byte[0]);

        assertThat(app.live(Live.EMPTY).members()).containsOnlyKeys("m");
    }

    @Test
    void aSequenceNumberBeyondALongIsRefusedByItsCheckpointsName() {
        store.create(
                GROUP.path() + "/checkpoint/0", Map.of("offset", "1", "sequencenumber", "9".repeat(19)), new byte[0]);

        assertThatThrownBy(() -> group.checkpoint("0"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("checkpoint/0");
    }

    @Test
    void theLargestValuesFitTheirRecords() throws IOException {
        String everyPartition =
                IntStream.range(0, 1024).mapToObj(Integer::toString).collect(joining(" "));
        List<PartitionReport> reports = IntStream.range(0, 1024)
                .mapToObj(i -> new PartitionReport(
                        "check", "" + i, 1, 2, 2L, 3L, i < 9 ? "é".repeat(5000) : null, 0, false, null))
                .toList();
        Member large = new Member(
                "millrace-a",
                Member.Role.WORKING,
                0,
                null,
                List.of(new Duty(
                        "check", GROUP.path(), everyPartition, false, Member.Work.NONE, false, false, null, 0)),
                reports,
                List.of());
        BitSet full = new BitSet();
        full.set(0, 24_576);

        app.join(large);
        app.writeFurtherPages(large);

        assertThat(app.live(Live.EMPTY).heardFrom(Instant.EPOCH)).containsExactly(large);
        assertThat(group.putCheckpoint(
                        "0", FULL_CHECKPOINT.movedTo(new Mark(Optional.empty(), full, Long.MAX_VALUE)), null))
                .isPresent();
        app.removeMember("millrace-a", Entry.ANY_VERSION);
        assertThat(store.list("_millrace/")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"15, 0, 10, 0", "100, 900, 999, 100", "-1, 0, -1, 0", "-1, 0, 0, 1", "41, 0, 50, 9"})
    void theBacklogCountsOnlyKeptEventsAndIsNeverNegative(long checkpoint, long firstKept, long last, long backlog) {
        assertThat(Checkpoint.after(checkpoint, "").backlog(firstKept, last)).isEqualTo(backlog);
    }

    private JsonNode written() throws IOException {
        ObjectNode written = JSON.createObjectNode();
        for (Entry entry : store.list("")) {
            written.putObject(entry.name())
                    .put("body", new String(store.body(entry.name()).orElseThrow(), UTF_8))
                    .set("metadata", JSON.valueToTree(new TreeMap<>(entry.metadata())));
        }
        Files.writeString(
                Files.createDirectories(Path.of("target")).resolve("store-written.json"),
                written.toPrettyString() + "\n");
        return written;
    }

    private void load(Path golden) throws IOException {
        for (var record : JSON.readTree(golden.toFile()).properties()) {
            Map<String, String> metadata = new HashMap<>();
            record.getValue()
                    .get("metadata")
                    .properties()
                    .forEach(field ->
                            metadata.put(field.getKey(), field.getValue().asText()));
            store.create(
                    record.getKey(),
                    metadata,
                    record.getValue().get("body").asText().getBytes(UTF_8));
        }
    }
}
