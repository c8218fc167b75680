package io.millrace.simulation.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.api.MapState;
import io.millrace.api.State;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.trigger.NumberedSink;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.time.Windows;
import io.millrace.state.internal.values.Declaration;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What format 1 has stored opens whole: heads, tails, segments, unsent outputs, marks, and the records of names. */
class StateFormatTest extends StateScenario {
    private static final Path GOLDEN = Path.of("src/test/resources/golden/state-1.json");
    private static final ObjectMapper JSON = new ObjectMapper();

    @SuppressWarnings("ArrayRecordComponent")
    record Kept(Map<String, String> metadata, byte[] body) {}

    @Test
    void formatOneStillOpensWhole() throws IOException {
        withSessions();
        long begin = sim.world.time().toEpochMilli();
        List.of(0, 1000, 3_000_000, 3_001_000)
                .forEach(time -> pipeline.send("a", (begin - 3_002_000 + time) + " " + time));
        byte[] noise = new byte[4000];
        new SplittableRandom(1).nextBytes(noise);
        pipeline.send("b", (begin - 20_000) + " " + Base64.getEncoder().encodeToString(noise));
        if (Boolean.getBoolean("writeGolden")) {
            writeGolden();
        }
        JSON.readValue(GOLDEN.toFile(), new TypeReference<Map<String, Kept>>() {})
                .forEach((name, kept) -> sim.store.records.create(name, kept.metadata(), kept.body()));

        sim.runFor(Duration.ofHours(1));
        sim.startHost();
        sim.runFor(seconds(60));

        assertThat(seen("a")).containsExactly("closed 2", "silent 4 4", "closed 2");
        assertThat(seen("b")).containsExactly("silent 1 1", "closed 1");
        assertThat(pipeline.output.sent().getFirst().wire.properties().get(NumberedSink.PROPERTY))
                .asString()
                .matches("app/first/\\d/\\w{16}/out/\\d/1");
    }

    @Test
    void marksAndLettersOfFormatOneStillOpen() throws IOException {
        String stored = """
                {"format":1,"mode":"MARKS","progress":{"checkpoint":{"offset":"70","sequencenumber":"7"},"finished":[9,11],"floors":[[8,1000]]},
                 "marks":{"bySource":{"app/first/0/ab/out/1":[42,20454]},"through":12,"copies":[12,12],"missed":3},
                 "outputs":{"incarnation":"ab","numbers":{"out/1":5},"lots":2,"sent":1},"letters":{"onTrial":{"x":8},"removed":{"y":2000}}}""";

        assertThat(Commit.read(new Cell(new byte[1], stored.getBytes(UTF_8))))
                .isEqualTo(new Commit(
                        Commit.Mode.MARKS,
                        new Commit.Progress(
                                Map.of("offset", "70", "sequencenumber", "7"),
                                List.of(9L, 11L),
                                List.of(new Commit.Floor(8, 1000))),
                        new Commit.Marks(
                                Map.of("app/first/0/ab/out/1", new Commit.Seen(42, 20454)),
                                12,
                                List.of(12L, 12L),
                                3,
                                Map.of()),
                        new Commit.Outputs("ab", Map.of("out/1", 5L), 2, 1, null),
                        new Commit.Letters(Map.of("x", 8L), Map.of("y", 2000L)),
                        Map.of()));
    }

    private void withSessions() {
        pipeline.eventTime = true;
        pipeline.grace = seconds(10);
        pipeline.windows = new Windows.Sessions(Duration.ofMinutes(20).toMillis(), Windows.Sessions.NO_MAX);
        pipeline.states = Stream.concat(pipeline.states.stream(), Stream.of(Declaration.of("count", Long.class, true)))
                .toList();
        pipeline.method = (method, event, scope, emit) -> {
            State<Long> sum = Pipeline.state(scope, 0);
            MapState<Long, String> notes = Pipeline.state(scope, 1);
            State<Long> count = Pipeline.state(scope, 2);
            switch (method) {
                case CLOSE -> emit.accept("closed " + count.orElse(0L));
                case TIMER -> emit.accept("silent " + sum.orElse(0L) + " " + notes.size());
                default -> {
                    sum.set(sum.orElse(0L) + 1);
                    count.set(count.orElse(0L) + 1);
                    notes.put(event.sequenceNumber(), Pipeline.text(event));
                    if (!Pipeline.text(event).matches(".* (0|1000)")) {
                        scope.set("silent", Duration.ofMinutes(10));
                    }
                }
            }
        };
    }

    /** For a new format. The host dies while it holds events back, and before its first output is sent. */
    private void writeGolden() throws IOException {
        pipeline.manners.flakiness = 1;
        Simulation.Instance host = sim.startHost();
        sim.runFor(seconds(6));
        host.machine().kill();
        Map<String, Kept> all = new TreeMap<>();
        sim.store.records.list("").stream()
                .filter(entry ->
                        entry.name().contains("ns/in/") && !entry.name().contains("/ownership/"))
                .forEach(entry -> all.put(
                        entry.name(),
                        new Kept(
                                new TreeMap<>(entry.metadata()),
                                sim.store.records.body(entry.name()).orElseThrow())));
        JSON.writerWithDefaultPrettyPrinter().writeValue(GOLDEN.toFile(), all);
    }
}
