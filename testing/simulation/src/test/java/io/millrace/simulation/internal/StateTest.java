package io.millrace.simulation.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.State;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.host.internal.operator.StateChoice;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.trigger.Place;
import io.millrace.simulation.internal.Simulation.Instance;
import io.millrace.source.internal.HubKeyRule;
import io.millrace.state.internal.keys.Change;
import io.millrace.state.internal.values.Declaration;
import io.millrace.store.Entry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StateTest extends StateScenario {
    record Old(long total) {}

    record Grown(long total, int added) {}

    record Renamed(long amount) {}

    record Box(List<String> items) {}

    @Test
    void stateOutlivesARestartAndACrash() {
        Instance host = sim.startHost();
        add("a", 10, 20);
        replace(host).machine().kill();
        sim.startHost();
        add("a", 90);
        sim.runFor(seconds(15));

        assertThat(seen("a")).containsExactly("sum 10", "sum 30", "sum 120");
    }

    @Test
    void anIdleFunctionCommitsNothingAndASmallChangeUploadsNothing() throws IOException {
        sim.startHost();
        add("a", 1, 2, 3);
        Head before = head("a");
        sim.runFor(Duration.ofMinutes(5));

        assertThat(head("a").commit()).isEqualTo(before.commit());
        assertThat(before.segments()).isEmpty();
    }

    @Test
    void aCallThatFailsChangesNothingThoughItAlteredWhatItRead() {
        pipeline.states = List.of(Declaration.of("box", Box.class, false));
        pipeline.method = (method, event, scope, emit) -> {
            State<Box> box = Pipeline.state(scope, 0);
            Box read = box.orElse(new Box(new ArrayList<>()));
            read.items().add(Pipeline.text(event));
            box.set(read);
            emit.accept(read.items().toString());
            if (Pipeline.text(event).equals("2")) {
                scope.set("silent", seconds(1));
                throw new IllegalStateException();
            }
        };
        sim.startHost();
        add("a", 1, 2, 3);
        sim.runFor(seconds(30));

        assertThat(seen("a")).containsExactly("[1]", "[1, 3]");
    }

    @Test
    void aBacklogAfterHalfAnHourRaisesNoFalseAlarmAndOneTrueOne() {
        Instance host = sim.startHost();
        add("steady", 1);
        add("quiet", 1);
        host.machine().kill();
        for (int minute = 0; minute < 30; minute++) {
            pipeline.send("steady", "0");
            sim.runFor(Duration.ofMinutes(1));
        }
        pipeline.callTime = () -> seconds(1);
        sim.startHost();
        sim.runFor(Duration.ofMinutes(2));

        assertThat(seen("steady")).hasSize(31).doesNotContain("silent");
        assertThat(seen("quiet")).containsExactly("sum 1", "silent");
    }

    @Test
    void whileTheHubCannotBeReachedNoTimerFires() {
        sim.startHost();
        add("a", 1);
        pipeline.input.goDown(Duration.ofMinutes(30));
        IntStream.range(0, 30)
                .forEach(minute -> sim.world.after(Duration.ofMinutes(minute), () -> pipeline.send("a", "0")));
        sim.runFor(Duration.ofMinutes(32));

        assertThat(seen("a")).hasSize(31).doesNotContain("silent");
    }

    @Test
    void aTimerThatKeepsFailingIsALetterWithItsStateAndARedriveRunsItOnce() throws IOException {
        fails = method -> method == Change.Method.TIMER;
        sim.startHost();
        add("a", 7);
        sim.runFor(Duration.ofMinutes(11));
        add("a", 1);
        DeadLetter letter = pipeline.letters().getFirst();
        assertThat(new String(
                        sim.appLedger()
                                .deadLetters(Pipeline.FIRST)
                                .content(letter)
                                .orElseThrow()
                                .event(),
                        UTF_8))
                .contains("\"timer\":\"silent\"", "\"sum\":7");

        fails = method -> false;
        pipeline.redrive();
        sim.runFor(seconds(20));
        pipeline.redrive();
        sim.runFor(seconds(20));
        assertThat(seen("a")).containsExactly("sum 7", "sum 8", "silent");
        assertThat(pipeline.letters()).isEmpty();
    }

    @Test
    void aValueIsGoneOnceItsTimeToLiveHasPassed() {
        pipeline.states = List.of(new Declaration("sum", null, Long.class, 1, Duration.ofMinutes(20), false, Map.of()));
        sim.startHost();
        add("a", 5);
        sim.runFor(Duration.ofMinutes(22));

        assertThat(pipeline.committed("a")).isEmpty();
    }

    @Test
    void aKeyInTheWrongPartitionIsALetterThatSaysHowToReKey() {
        sim.startHost();
        IntStream.range(0, 20).forEach(key -> pipeline.send("key-" + key, "1"));
        add("a", 1);
        pipeline.send(1 - partitionOf("a"), "a", "100");
        add("a", 2);

        assertThat(seen("a")).containsExactly("sum 1", "sum 3");
        assertThat(pipeline.letters())
                .singleElement()
                .extracting(DeadLetter::error)
                .asString()
                .contains("where its key does not belong", "re-key");
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVICE", "BUFFERED"})
    void theRuleThatAHubFollowsIsLearned(HubKeyRule rule) {
        IntStream.range(0, 50)
                .mapToObj(key -> "key-" + key)
                .forEach(key -> pipeline.send(rule.partitionOf(key, null, 2), key, "1"));
        sim.startHost();
        sim.runFor(seconds(20));

        assertThat(pipeline.seen()).hasSize(50);
    }

    @Test
    void aChangeOfThePartitionCountIsAFaultAndSplitsNoKey() {
        Instance host = sim.startHost();
        List<String> keys = IntStream.range(0, 20).mapToObj(key -> "key-" + key).toList();
        keys.forEach(key -> add(key, 1));
        pipeline.input.addPartitions(1);
        keys.forEach(key -> add(key, 1));

        assertThat(sim.faults(host))
                .isNotEmpty()
                .allMatch(fault -> fault.contains("had 2 partitions") && fault.contains("--state reset"));
        assertThat(pipeline.seen().values()).allMatch(outputs -> Collections.frequency(outputs, "sum 1") == 1);
        assertThat(pipeline.letters()).isEmpty();
    }

    @Test
    void statePastItsLimitPausesAndSaysWhatToDo() {
        pipeline.stateBytes = 1 << 20;
        Instance host = sim.startHost();
        IntStream.range(0, 40).forEach(unused -> addBulk("a", 30_000));
        sim.runFor(Duration.ofMinutes(2));
        assertThat(sim.faults(host)).singleElement().asString().contains("limit of 1 MB", "millrace.state-size");
        assertThat(pipeline.letters()).isEmpty();

        pipeline.stateBytes = 4 << 20;
        replace(host);
        assertThat(seen("a")).hasSize(40);
    }

    @Test
    void segmentsStayFewAndTheirGarbageIsCollected() throws IOException {
        sim.startHost();
        for (int commit = 0; commit < 200; commit++) {
            addBulk("a", 5000);
            sim.runFor(seconds(1));
        }
        sim.runFor(seconds(60));

        assertThat(pipeline.committed("a").orElseThrow().at("/state/notes")).hasSize(200);
        assertThat(head("a").segments()).hasSizeBetween(1, 12);
        assertThat(pipeline.head(Pipeline.INPUT, partitionOf("a")).list().files())
                .hasSameSizeAs(head("a").segments());
    }

    @ParameterizedTest
    @CsvSource({"\\.0, false, is missing", "\\.0, true, its checksum is wrong", "head, false, is missing"})
    void aFileThatIsDamagedOrMissingIsAFaultThatNamesIt(String ending, boolean damaged, String how) throws IOException {
        Instance host = sim.startHost();
        addBulk("a", 5000);
        add("a", 1);
        stop(host);
        String file = sim.store.records.list("_millrace/state/ns/in/$default/" + partitionOf("a") + "/").stream()
                .map(Entry::name)
                .filter(name -> name.matches(".*" + ending))
                .findFirst()
                .orElseThrow();
        byte[] content = sim.store.records.body(file).orElseThrow();
        sim.store.records.delete(file, Entry.ANY_VERSION);
        if (damaged) {
            content[content.length / 2]++;
            sim.store.records.create(file, Map.of(), content);
        }
        Instance next = sim.startHost();
        add("a", 2);
        assertThat(sim.faults(next)).singleElement().asString().contains(file, how);
        assertThat(seen("a")).hasSize(2);

        rewind(Place.Edge.START, StateChoice.RESET);
        assertThat(committedSum("a")).isEqualTo(3);
        assertThat(seen("a")).containsExactly("sum 0", "sum 1", "sum 0", "sum 1", "sum 3");
    }

    @Test
    void aBuildThatHasLostANameStaysUnreadyUntilItIsDropped() {
        Instance host = sim.startHost();
        addBulk("a", 100);
        add("a", 1);
        pipeline.states = pipeline.states.subList(0, 1);
        Instance next = replace(host);
        assertThat(sim.health(next).ready()).isFalse();
        assertThat(sim.faults(next))
                .singleElement()
                .asString()
                .contains("The state 'notes' is stored", "millrace state drop notes");

        finish(pipeline.operator().drop("notes"));
        add("a", 2);
        assertThat(pipeline.committed("a").orElseThrow().path("state").toString())
                .isEqualTo("{\"sum\":3}");
    }

    @Test
    void aNewMemberGetsItsDefaultAndARenamedOneNeedsAnUpgrade() {
        keep(Old.class, 1, Map.of(), unused -> new Old(5));
        Instance host = sim.startHost();
        add("a", 0);
        add("b", 0);
        keep(Grown.class, 1, Map.of(), UnaryOperator.identity());
        host = replace(host);
        add("a", 0);
        keep(Renamed.class, 1, Map.of(), UnaryOperator.identity());
        host = replace(host);
        assertThat(sim.faults(host))
                .singleElement()
                .asString()
                .contains("cannot read version 1 of the state 'sum'", "@Upgrade(from = 1)");

        keep(
                Renamed.class,
                2,
                Map.of(1, new Declaration.Upgrader(Old.class, old -> new Renamed(((Old) old).total()))),
                UnaryOperator.identity());
        replace(host);
        add("b", 0);
        assertThat(seen("a")).containsExactly("Old[total=5]", "Grown[total=5, added=0]");
        assertThat(seen("b")).containsExactly("Old[total=5]", "Renamed[amount=5]");
    }

    @Test
    void aCommittedOutputThatIsRefusedIsALetterAndAGapForItsReader() {
        sim.startHost();
        add("a", 1);
        pipeline.manners.refusesKeys = key -> true;
        add("a", 2);
        pipeline.manners.refusesKeys = key -> false;
        add("a", 3);

        assertThat(seen("a")).containsExactly("sum 1", "sum 6");
        assertThat(pipeline.letters()).extracting(DeadLetter::part).containsExactly(DeadLetter.OUTPUT);
        assertThat(sim.warnings).anyMatch(warning -> warning.contains("a gap of 1 numbered output"));
    }

    @ParameterizedTest
    @CsvSource({"RESTORE, 111", "RESET, 100", "KEEP, 211"})
    void aRewindRestoresResetsOrKeepsTheState(StateChoice choice, long sum) {
        Instance host = sim.startHost();
        add("a", 1);
        sim.build = "2";
        replace(host);
        add("a", 10);
        Instant before = sim.world.time();
        add("a", 100);
        rewind(new Place.Time(before), choice);

        assertThat(committedSum("a")).isEqualTo(sum);
        assertThat(seen("a")).hasSize(choice == StateChoice.RESTORE ? 5 : 4).endsWith("sum " + sum);
    }

    @Test
    void aSkippedEventLeavesTheStateAsItWasAndItsRedriveCountsOnce() {
        sim.function.retry = retry(RetryPolicy.UNLIMITED, RetryPolicy.DEFAULT.backoff(), List.of(), List.of());
        sim.startHost();
        add("a", 1);
        fails = method -> true;
        add("a", 10);
        finish(pipeline.operator().skip(Integer.toString(partitionOf("a")), 0, "", move -> {}));
        fails = method -> false;
        add("a", 100);
        pipeline.redrive();
        sim.runFor(seconds(20));

        assertThat(seen("a")).containsExactly("sum 1", "sum 101", "sum 111");
    }

    @Test
    void stateGoesOnIntoARecreatedHub() {
        sim.startHost();
        add("a", 1);
        pipeline.input.replace(sim.world.time());
        add("a", 2);
        sim.runFor(seconds(30));

        assertThat(seen("a")).containsExactly("sum 1", "sum 3");
    }

    private void keep(
            Class<?> type, int version, Map<Integer, Declaration.Upgrader> upgrades, UnaryOperator<Object> change) {
        pipeline.states = List.of(new Declaration("sum", null, type, version, null, false, upgrades));
        pipeline.method = (method, event, scope, emit) -> {
            State<Object> state = Pipeline.state(scope, 0);
            state.set(change.apply(state.orElse("")));
            emit.accept(state.orElse("").toString());
        };
    }
}
