package io.millrace.simulation.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.simulation.internal.Simulation.Instance;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JoinsAndStagesTest extends StateScenario {
    @Test
    void aJoinOfHubsWithDifferentPartitionCountsSaysHowToReKey() {
        pipeline.joins = true;
        pipeline.joined.addPartitions(1);
        Instance host = sim.startHost();
        add("a", 1);

        assertThat(sim.health(host).ready()).isFalse();
        assertThat(sim.faults(host)).singleElement().asString().contains("2 and 3 partitions", "Re-key");
    }

    @Test
    void aKeyThatIsOutOfPlaceInAJoinedHubIsAFaultAndNoWrongJoin() {
        pipeline.joins = true;
        Instance host = sim.startHost();
        add("a", 1);
        pipeline.joined.send(1 - partitionOf("a"), "a", EventEncoder.event(null, "10".getBytes(UTF_8), null, Map.of()));
        sim.runFor(Duration.ofMinutes(2));

        assertThat(seen("a")).containsExactly("sum 1");
        assertThat(sim.faults(host)).singleElement().asString().contains("of the hub 'Joined'", "re-key");
    }

    @Test
    void aJoinGoesOnIntoARecreatedHubAndItsBacklogShowsAtZeroInstances() {
        pipeline.joins = true;
        Instance host = sim.startHost();
        pipeline.sendJoined("a", "1");
        sim.runFor(seconds(15));
        pipeline.joined.replace(sim.world.time());
        pipeline.sendJoined("a", "2");
        sim.runFor(seconds(30));
        stop(host);
        pipeline.sendJoined("a", "4");

        assertThat(seen("a")).containsExactly("sum 1", "sum 3");
        assertThat(pipeline.status().backlog()).contains(1L);
    }

    @Test
    void aFirstStageThatIsPausedMakesNothingLateInTheSecondWhichSaysWhatItWaitsFor() throws IOException {
        SecondStage second = new SecondStage(sim.world, pipeline);
        pipeline.secondStage = second;
        Instance host = sim.startHost();
        add("b", 1);
        pipeline.send("a", "1");
        sim.runFor(Duration.ofMillis(500));
        sim.appLedger().pause(Pipeline.FIRST);
        pipeline.input.silence(partitionOf("a"));
        pipeline.input.newLinksAreSilent = true;
        pipeline.send("a", "1");
        sim.runFor(Duration.ofMinutes(5));
        assertThat(sim.faults(host)).anyMatch(fault -> fault.contains("wait for app/first/" + partitionOf("a")));

        pipeline.input.newLinksAreSilent = false;
        sim.appLedger().resume(Pipeline.FIRST);
        sim.runFor(Duration.ofMinutes(2));
        second.check(sim.history, true);
    }

    @Test
    void aSuccessorCopiesTheStateBeforeItAsksSoThatTheMoveReadsLittle() {
        Instance owner = sim.startHost();
        List.of("a", "b").forEach(key -> IntStream.range(0, 300).forEach(unused -> addBulk(key, 30_000)));
        sim.runFor(seconds(60));
        Machine successor = sim.startHost().machine();
        runUntil(() -> sim.store.bytesReadBy(successor) > 5 << 20, seconds(30));
        assertThat(sim.health(owner).partitions().get(Pipeline.FIRST)).hasSize(2);
        long copied = sim.store.bytesReadBy(successor);
        sim.runFor(seconds(30));

        assertThat(sim.health(owner).partitions().get(Pipeline.FIRST)).hasSize(1);
        assertThat(sim.store.bytesReadBy(successor) - copied).isLessThan(copied);
    }
}
