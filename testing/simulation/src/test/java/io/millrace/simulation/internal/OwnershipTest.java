package io.millrace.simulation.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Ordering;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.host.internal.partition.PartitionObserver;
import io.millrace.host.internal.records.Ownership;
import io.millrace.simulation.internal.Simulation.Instance;
import io.millrace.store.Entry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class OwnershipTest extends Scenario {
    @ParameterizedTest
    @EnumSource
    void goingFromOneHostToTwoToFourToOneRepeatsNothing(Ordering ordering) throws IOException {
        hubWith(4);
        sim.function.ordering = ordering;
        sim.function.maxConcurrency = ordering == Ordering.PARTITION ? 256 : 4;
        sim.function.duration = event -> sim.world.millisBetween(5, 60);
        List<SentEvent> events = sim.send(20_000);

        for (int more : List.of(1, 1, 2)) {
            IntStream.range(0, more).forEach(unused -> sim.startHost());
            sim.runFor(seconds(10));
            assertThat(shares()).hasSize(sim.liveHosts().size());
        }
        sim.liveHosts().subList(0, 3).forEach(Instance::stop);
        sim.runFor(seconds(10));
        assertThat(handled()).as("still lagging").isLessThan(20_000);
        catchUp();

        assertEachHandledOnce(events);
        assertThat(sim.history.longestPause()).isLessThan(seconds(2));
        assertThat(sim.warnings).isEmpty();
    }

    @Test
    void replacingEveryHostUnderLoadPausesNoPartitionForLong() {
        hubWith(8);
        sim.sendSteadily(400, seconds(90));
        List<Instance> old = List.of(sim.startHost(), sim.startHost(), sim.startHost());
        sim.runFor(seconds(10));

        for (Instance host : old) {
            sim.startHost();
            sim.runFor(seconds(1));
            stop(host);
        }
        sim.runFor(seconds(80));
        catchUp();

        assertEachHandledOnce(sim.hub.sent());
        assertThat(sim.history.longestPause()).isLessThan(seconds(2));
    }

    @Test
    void aSteadyFleetSharesFairlyAndThenMovesNothing() throws IOException {
        hubWith(32);
        IntStream.range(0, 5).forEach(unused -> sim.startHost());
        sim.runFor(seconds(30));
        int moves = sim.history.moves();

        sim.runFor(seconds(50 * 30));

        assertThat(shares().values()).containsExactlyInAnyOrder(7L, 7L, 6L, 6L, 6L);
        assertThat(sim.history.moves()).isEqualTo(moves);
        assertThat(sim.warnings).isEmpty();
    }

    @Test
    void aJoiningHostMovesOnlyItsOwnShare() {
        hubWith(32);
        IntStream.range(0, 3).forEach(unused -> sim.startHost());
        sim.runFor(seconds(30));
        int moves = sim.history.moves();

        sim.startHost();
        sim.runFor(seconds(30));

        assertThat(sim.history.moves() - moves).isEqualTo(8);
    }

    @Test
    void aThousandPartitionsSettleOnSixtyFourHostsWithinAMinute() throws IOException {
        hubWith(1024);
        for (int i = 0; i < 64; i++) {
            sim.world.after(sim.world.millisBetween(0, 10_000), sim::startHost);
        }

        sim.runFor(seconds(60));
        int moves = sim.history.moves();
        sim.runFor(seconds(35));

        assertThat(shares().values()).hasSize(64).containsOnly(16L);
        assertThat(sim.history.moves()).isEqualTo(moves);
    }

    @ParameterizedTest
    @CsvSource({"4, 1", "4, 8", "32, 4", "32, 32", "1024, 1"})
    void anIdleHostMakesFewStorageCallsHoweverManyHostsThereAre(int partitions, int hosts) {
        hubWith(partitions);
        IntStream.range(0, hosts).forEach(unused -> sim.startHost());
        sim.runFor(seconds(60));
        Map<Instance, Integer> before = sim.liveHosts().stream()
                .collect(Collectors.toMap(host -> host, host -> sim.store.callsBy(host.machine())));

        sim.runFor(seconds(120));

        before.forEach((host, calls) -> {
            double perMinute = (sim.store.callsBy(host.machine()) - calls) / 2.0;
            assertThat(perMinute)
                    .isLessThanOrEqualTo(
                            45 + 3 * sim.health(host).partitions().get("work").size());
        });
    }

    @Test
    void afterACrashEveryPartitionFlowsAgainWithinFifteenSeconds() {
        hubWith(8);
        sim.history.checkpointsMayLag = false;
        sim.sendSteadily(200, seconds(60));
        Instance doomed = sim.startHost();
        sim.startHost();
        sim.runFor(seconds(23));

        doomed.machine().kill();
        sim.runFor(seconds(40));
        catchUp();

        assertThat(sim.history.longestPause()).isBetween(seconds(7), seconds(15));
        assertThat(sim.history.duplicates()).isBetween(1, 6 * 100);
    }

    @Test
    void aHostThatWakesAfterATakeoverStartsNoCallAndWritesNoCheckpoint() throws IOException {
        hubWith(4);
        sim.send(40_000);
        Instance sleeper = sim.startHost();
        sim.runFor(seconds(7));
        sleeper.machine().freeze(seconds(20));
        sim.startHost();

        sim.runFor(seconds(19));
        assertThat(shares()).as("taken over").hasSize(1);
        catchUp();

        // The history has checked each call and write since against the ownership at that moment.
        assertThat(sim.warnings).anyMatch(warning -> warning.contains("joins again"));
        assertThat(shares().values()).containsExactly(2L, 2L);
    }

    @Test
    void aDelayedCheckpointOfAFormerOwnerChangesNothing() throws Exception {
        hubWith(1);
        Instance former = sim.startHost();
        sim.runFor(seconds(2));
        sim.store.delayCheckpointsOf(former.machine());
        sim.send(101);
        sim.runFor(seconds(6));
        former.machine().kill();
        sim.send(100);
        sim.startHost();
        catchUp();

        assertThat(sim.store.deliverDelayedCheckpoints()).isPositive();

        assertThat(checkpoint(0).sequenceNumber()).isEqualTo(200);
    }

    @Test
    void aHostThatLosesAPartitionMakesNoFurtherAttemptAtItsEvent() throws IOException {
        hubWith(1);
        sim.function.retry = retry(RetryPolicy.UNLIMITED, RetryPolicy.DEFAULT.backoff(), List.of(), List.of());
        sim.function.throwsOn = event -> true;
        SentEvent event = sim.send(1).getFirst();
        sim.startHost();
        runUntil(() -> event.failures() == 3, seconds(20));

        sim.history.sdkHostsPresent = true;
        sim.ledger.putOwnership("0", new Ownership("an-sdk-host", ""), Entry.ANY_VERSION);
        sim.hub.steal(0);
        sim.runFor(seconds(100));

        assertThat(event.failures()).isEqualTo(3);
    }

    @Test
    void workPausesThroughAStoreOutageAndResumesInPlace() {
        hubWith(4);
        sim.sendSteadily(100, seconds(80));
        Instance host = sim.startHost();
        sim.startHost();
        sim.runFor(seconds(15));
        int moves = sim.history.moves();

        sim.store.goDown(seconds(45));
        sim.runFor(seconds(8));
        int calls = sim.history.calls();
        sim.runFor(seconds(35));
        assertThat(sim.history.calls()).isEqualTo(calls);
        assertThat(sim.faults(host)).anyMatch(fault -> fault.contains("503"));
        assertThat(sim.health(host).ready()).isTrue();
        sim.runFor(seconds(30));
        catchUp();

        assertEachHandledOnce(sim.hub.sent());
        assertThat(sim.history.moves()).isEqualTo(moves);
        assertThat(sim.warnings).noneMatch(warning -> warning.contains("taken over"));
        assertThat(sim.faults(host)).isEmpty();
    }

    @Test
    void checkpointsAreWrittenEveryFiveSecondsAndNotWhileIdle() {
        hubWith(4);
        sim.function.duration = event -> Duration.ofMillis(1);
        sim.startHost();
        sim.sendSteadily(1000, seconds(60));
        sim.runFor(seconds(60));
        catchUp();
        int writes = sim.history.checkpointWrites();

        sim.runFor(seconds(300));

        assertThat(writes).isBetween(44, 56);
        assertThat(sim.history.checkpointWrites()).isEqualTo(writes);
    }

    @Test
    void oursAndAnSdkHostSettleOnAFairSplit() throws IOException {
        hubWith(8);
        sim.sendSteadily(20, seconds(400));
        sim.startSdkPeer();
        sim.runFor(seconds(5));
        sim.startHost();
        sim.runFor(seconds(100));
        int moves = sim.history.moves();

        sim.runFor(seconds(300));

        assertThat(shares().values()).containsExactly(4L, 4L);
        assertThat(sim.history.moves()).isEqualTo(moves);
    }

    @Test
    void aCrashedSdkHostIsReplacedAfterTwoMinutes() throws IOException {
        hubWith(4);
        SdkPeer peer = sim.startSdkPeer();
        sim.runFor(seconds(1));
        sim.startHost();
        peer.machine.kill();

        sim.runFor(seconds(115));
        assertThat(shares()).hasSize(2);
        sim.runFor(seconds(45));

        assertThat(shares()).hasSize(1);
    }

    @Test
    void aClaimThatKeepsFailingIsReportedAndBacksOff() {
        hubWith(1);
        sim.store.refusesWrites = name -> name.contains("/ownership/");
        Instance host = sim.startHost();

        sim.runFor(seconds(60));

        assertThat(sim.faults(host)).singleElement().asString().contains("partition 0", "503");
        assertThat(sim.store.callsBy(host.machine())).isLessThan(200);
        sim.store.refusesWrites = name -> false;
        catchUp();
    }

    @Test
    void observersHearOfAPartitionBeforeItsFirstCallAndBeforeItsNextOwner() {
        hubWith(1);
        List<String> heard = new ArrayList<>();
        sim.observer = new PartitionObserver() {
            @Override
            public void assigned(String partition) {
                heard.add("assigned after " + sim.history.calls());
            }

            @Override
            public void revoked(String partition, boolean lost) {
                heard.add((lost ? "lost" : "revoked") + " after " + sim.history.calls());
            }
        };
        sim.send(5);
        Instance first = sim.startHost();
        catchUp();
        Instance second = sim.startHost();
        sim.runFor(seconds(5));
        stop(first);
        sim.runFor(seconds(2));
        second.machine().freeze(seconds(20));
        sim.startHost();
        sim.runFor(seconds(25));

        assertThat(heard)
                .containsExactly(
                        "assigned after 0", "revoked after 5", "assigned after 5", "assigned after 5", "lost after 5");
    }
}
