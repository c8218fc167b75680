package io.millrace.scaler.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.Redrive;
import io.millrace.host.internal.records.TimerState;
import io.millrace.host.internal.view.FunctionView;
import io.millrace.scaler.internal.policy.Bounds;
import io.millrace.scaler.internal.targets.Target;
import io.millrace.spi.Binding;
import io.millrace.store.internal.Stores;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalerTest {
    FakeApp app;

    @Test
    void eventsInOnlyThreeOfThirtyTwoPartitionsEndInNoBacklogAndNoInstances() throws Exception {
        app = new FakeApp(32);
        Stream.of(0, 1, 2).forEach(partition -> app.last[partition] = 3332);

        app.runFor(200);

        assertThat(Collections.max(app.counts)).isBetween(2, 3);
        assertThat(app.backlog()).isZero();
        assertThat(app.instances).isZero();
    }

    @Test
    void aNewHubNeedsNoInstanceUntilItsFirstEvent() throws Exception {
        app = new FakeApp(4);
        app.runFor(100);
        assertThat(app.counts).containsOnly(0);

        app.last[2] = 0;
        app.runFor(2);
        assertThat(app.instances).isOne();
        app.runFor(14);

        assertThat(app.finished[2]).isZero();
        assertThat(app.instances).isOne();
        app.runFor(12);
        assertThat(app.instances).isZero();
    }

    @ParameterizedTest
    @CsvSource({"0, 10, 15, 0", "900, 999, 100, 100"})
    void theBacklogIsWhatIsKeptBeyondTheCheckpoint(long first, long last, long checkpoint, long backlog)
            throws Exception {
        app = new FakeApp(1);
        app.first[0] = first;
        app.last[0] = last;
        app.checkpoint(0, checkpoint);

        app.runFor(2);

        assertThat(app.backlog()).isEqualTo(backlog);
        assertThat(app.instances).isEqualTo(Long.signum(backlog));
    }

    @Test
    void aBacklogInOnePartitionGetsOneInstanceAndASpreadOneGetsAll() throws Exception {
        app = new FakeApp(8);
        app.last[0] = 99_999;

        app.runFor(60);
        assertThat(app.counts).containsOnly(1);
        assertThat(app.backlog()).isEqualTo(99_999 - app.finished[0]);
        assertThat(app.reason()).contains("in 1 of 8 partitions");
        IntStream.range(1, 8).forEach(partition -> app.last[partition] = 12_499);
        app.runFor(10);

        assertThat(app.instances).isEqualTo(8);
    }

    @Test
    void aSteadyLoadGetsWhatItNeedsAndDoesNotRatchetUp() throws Exception {
        app = new FakeApp(32);

        app.runFor(300, 10);
        app.counts.clear();
        app.runFor(300, 10);

        assertThat(app.counts).containsOnly(4);
    }

    @Test
    void aScaleOutThatDoesNotHelpIsUndoneAndTriedAgainLater() throws Exception {
        app = new FakeApp(16);
        app.downstreamLimit = 100;
        Arrays.fill(app.last, 100_000);

        app.runFor(60);
        assertThat(Collections.max(app.counts)).isGreaterThan(1);
        assertThat(app.instances).isOne();
        assertThat(app.reason()).contains("limit is elsewhere");
        app.downstreamLimit = Double.MAX_VALUE;
        app.runFor(140);

        assertThat(app.instances).isEqualTo(16);
    }

    @Test
    void whenTheHubCannotBeReachedTheCountStaysAndStatusSaysWhy() throws Exception {
        app = new FakeApp(4);
        app.runFor(100, 40);
        int before = app.instances;

        app.hubDown = true;
        app.runFor(300);

        assertThat(app.instances).isEqualTo(before).isGreaterThan(1);
        assertThat(app.reason()).contains("Cannot connect to the hub");
    }

    @Test
    void whenTheStoreCannotBeReachedTheCountStaysAndTheScalerSaysWhy() throws Exception {
        app = new FakeApp(4);
        app.runFor(100, 40);
        int before = app.instances;

        app.restartScaler(
                Stores.open(
                        Settings.of(
                                Map.of(
                                        Stores.SETTING,
                                        "DefaultEndpointsProtocol=http;AccountName=a;AccountKey=a2V5;BlobEndpoint=http://127.0.0.1:1/a")),
                        Access.DEFAULT),
                Bounds.DEFAULTS);
        app.runFor(200);

        assertThat(app.instances).isEqualTo(before).isGreaterThan(1);
        assertThat(app.scaler.snapshot().reason()).contains("Cannot reach the container");
    }

    @Test
    void aFailingOrPausedFunctionIsHeldAndAPausedOneIsNotWoken() throws Exception {
        app = new FakeApp(4);
        app.ledger.pause("work");
        app.runFor(20, 100);
        assertThat(app.counts).containsOnly(0);

        app.ledger.resume("work");
        app.fault = "The database is down";
        app.runFor(200, 100);

        assertThat(app.instances).isOne();
        assertThat(app.reason()).contains("failing");
    }

    @Test
    void aRestartedScalerKeepsTheCountUntilItHasWatchedForAMinute() throws Exception {
        app = new FakeApp(8);
        app.scaleTo(5);

        app.runFor(58, 1);
        assertThat(app.counts).containsOnly(5);
        app.runFor(10, 1);

        assertThat(app.instances).isOne();
    }

    @Test
    void anUndescribedAppANewVersionAndARedriveEachWakeOneInstance() throws Exception {
        app = new FakeApp(4);
        app.ledger.retire(app.ledger.storedFunctions().getFirst());
        app.version = "1";
        app.runFor(2);
        assertThat(app.instances).isOne();
        app.ledger.publish(PublishedFunction.of("app", "work", FakeApp.GROUP));
        app.runFor(80);
        app.restartScaler(app.store, Bounds.DEFAULTS);
        app.runFor(2);
        assertThat(app.instances).isZero();

        app.version = "2";
        app.runFor(2);
        assertThat(app.instances).isOne();
        app.runFor(80);
        assertThat(app.instances).isZero();

        app.ledger.putRedrive("r", Redrive.request("work", DeadLetter.Filter.ALL, 1), null);
        app.runFor(200);
        assertThat(app.instances).isOne();
    }

    @ParameterizedTest
    @CsvSource({"true, 80", "false, 700"})
    void aNewVersionThatRanBeforeItsScalerDidStillGoesToZero(boolean rolledOut, int seconds) throws Exception {
        app = new FakeApp(4);
        app.scaleTo(1);
        app.runFor(2);
        app.version = "1";
        app.rolledOut = rolledOut;
        app.restartScaler(app.store, Bounds.DEFAULTS);

        app.runFor(seconds);

        assertThat(app.instances).isZero();
    }

    @Test
    void theBoundsHold() throws Exception {
        app = new FakeApp(8);
        app.restartScaler(app.store, new Bounds(OptionalInt.of(2), 3, Duration.ofSeconds(30), Duration.ofSeconds(60)));

        app.runFor(100);
        app.runFor(100, 100);

        assertThat(app.counts).containsOnly(2, 3).startsWith(2).endsWith(3);
        assertThat(app.reason()).contains("held at the maximum of 3");
    }

    @Test
    void aThousandPartitionsAreWatchedWithinTheQuota() throws Exception {
        app = new FakeApp(1024);
        app.runFor(100);
        assertThat(app.hubReads).isLessThanOrEqualTo(25 * 100);

        assertThat(app.watches).hasSize(1024);

        for (int partition : List.of(700, 300)) {
            app.last[partition] = 0;
            app.watches
                    .get(partition)
                    .received(List.of(new WireEvent(EventEncoder.event(null, new byte[0], null, Map.of()))));
            app.runFor(2);
            assertThat(app.instances).isOne();
            app.runFor(2);
            assertThat(app.watches).isEmpty();
            app.runFor(100);
        }
    }

    @Test
    void aRestartedScalerMeetsABurstWithTheCapacityThatWasMeasuredBefore() throws Exception {
        app = new FakeApp(32);
        app.runFor(40, 30);
        app.runFor(100);
        app.restartScaler(app.store, Bounds.DEFAULTS);
        app.runFor(2);
        assertThat(app.instances).isZero();

        app.runFor(2, 30);

        assertThat(app.instances).isGreaterThanOrEqualTo(7);
    }

    @Test
    void aQueueIsScaledByItsLength() throws Exception {
        app = new FakeApp(1);
        publish("parcels", "queue", "parcels");
        app.runFor(40);
        assertThat(app.instances).isZero();

        app.queueLength = 3;
        app.runFor(6);
        assertThat(app.instances).isOne();

        app.queueLength = 0;
        app.runFor(30);
        assertThat(app.instances).isZero();
    }

    @Test
    void aTimerFunctionWakesTheAppJustBeforeItIsDue() throws Exception {
        app = new FakeApp(1);
        publish("nightly", TimerState.KIND, "0 5 * * * *");
        app.ledger.putTimer("nightly", new TimerState("0 5 * * * *", 0, null, 300_000, null), null);
        app.runFor(288);
        assertThat(app.counts).containsOnly(0);

        app.runFor(4);
        assertThat(app.reason()).contains("The timer nightly is due");
    }

    @Test
    void hostsAreToldOfAHotPartitionThatSharesAnInstance() throws Exception {
        app = new FakeApp(8);

        for (int round = 0; round < 30; round++) {
            app.last[0] += 150;
            app.runFor(2, 15);
        }

        assertThat(app.ledger().weights().get("work")).hasSize(8).first().matches(weight -> weight >= 3);
    }

    @Test
    void aScalerOnStandbyServesTheLeadersCountOnlyWhileTheLeaderIsHeardFrom() throws Exception {
        app = new FakeApp(4);
        Scaler standby = new Scaler(
                app.reader(app.store), Target.external(Optional.empty()), now -> false, Bounds.DEFAULTS, line -> {});
        app.runFor(2, 1);
        standby.round(app.now, Instant.EPOCH);
        assertThat(standby.snapshot().wanted()).isEmpty();

        app.runFor(12, 1);
        standby.round(app.now, Instant.EPOCH);
        assertThat(standby.snapshot().wanted()).hasValue(1);

        standby.round(app.now.plusSeconds(31), Instant.EPOCH);
        assertThat(standby.snapshot().wanted()).isEmpty();
    }

    @Test
    void aDeletedHubIsTheFaultOfItsOwnFunctionAlone() throws Exception {
        app = new FakeApp(4);
        app.ledger.publish(PublishedFunction.of("app", "orphan", new Group("ns", "deleted", "$Default")));
        app.runFor(10);
        assertThat(app.counts).containsOnly(0);

        app.last[1] = 9;
        app.runFor(100);

        assertThat(app.finished[1]).isEqualTo(9);
        assertThat(app.instances).isZero();
        assertThat(app.reader(app.store).readAll().problems(Duration.ofMinutes(5)))
                .singleElement()
                .asString()
                .contains("orphan", "no such hub");
    }

    @Test
    void anAppWithRoutesOrSchedulesKeepsOneInstanceUnlessTheMinimumIsSetToZero() throws Exception {
        app = new FakeApp(4);
        app.ledger.publish(new PublishedFunction(
                "app",
                "work",
                "",
                FakeApp.GROUP,
                false,
                null,
                "the app has HTTP routes",
                null,
                List.of(),
                List.of(),
                List.of()));
        app.runFor(300);
        assertThat(app.counts).containsOnly(1);
        assertThat(app.reason()).contains("HTTP routes");

        app.restartScaler(app.store, new Bounds(OptionalInt.of(0), 4, Duration.ofSeconds(30), Duration.ofSeconds(60)));
        app.runFor(100);

        assertThat(app.instances).isZero();
    }

    @Test
    void eventsThatExpireWhileAFunctionIsPausedAreCounted() throws Exception {
        app = new FakeApp(1);
        app.ledger.pause("work");
        app.checkpoint(0, 99);
        app.first[0] = 600;
        app.last[0] = 599;

        app.runFor(2);

        assertThat(app.scaler.snapshot().functions().getFirst().expired()).isEqualTo(500);
    }

    @Test
    void aCallThatIsMerelySlowIsNoFailure() throws Exception {
        app = new FakeApp(4);
        app.fault = "A call has been running for 40 s.";
        app.slow = true;

        app.runFor(20, 1);

        assertThat(app.reason()).doesNotContain("failing");
    }

    @Test
    void aTimerWakesTheAppJustBeforeItIsDueAndUnsentOutputsAtOnce() throws Exception {
        app = new FakeApp(2);
        app.head = new HeadSummary(Commit.Mode.STATE, 600_000L, false, 1, 0, 0, null, Map.of());
        app.checkpoint(0, -1);
        app.runFor(588);
        assertThat(app.counts).containsOnly(0);
        app.runFor(4);
        assertThat(app.reason()).contains("A timer or a window of work is due");

        app.head = HeadSummary.of(Commit.Mode.STATE);
        app.runFor(120);
        assertThat(app.instances).isZero();
        app.head = new HeadSummary(Commit.Mode.STATE, null, true, 1, 0, 0, null, Map.of());
        app.checkpoint(0, -1);
        app.runFor(32);
        assertThat(app.reason()).contains("committed outputs to send");
    }

    @Test
    void anAppHasEnoughInstancesForItsStateOrNone() throws Exception {
        app = new FakeApp(8);
        app.ledger.publish(new PublishedFunction(
                "app", "work", "", FakeApp.GROUP, false, null, null, 1000L, List.of(), List.of(), List.of()));
        app.head = new HeadSummary(Commit.Mode.STATE, null, false, 1, 250, 0, null, Map.of());
        for (int partition = 0; partition < 8; partition++) {
            app.checkpoint(partition, -1);
        }
        app.runFor(200, 1);
        assertThat(app.counts).containsOnly(3);

        app.runFor(100);
        assertThat(app.counts).containsOnly(3, 0).endsWith(0);
    }

    @Test
    void statusAsksTheHubLittleAboutPartitionsThatHostsReportOn() throws Exception {
        app = new FakeApp(1024);
        app.scaleTo(4);
        app.runFor(2);
        app.hubReads = 0;

        FunctionView function = app.reader(app.store).readAll().functions().getFirst();

        assertThat(function.backlog()).contains(0L);
        assertThat(function.fault()).isEmpty();
        assertThat(app.hubReads).isLessThanOrEqualTo(50);
    }

    @Test
    void aBurstThatFindsAHostStillThereAtACountOfZeroCanBeJudged() throws Exception {
        app = new FakeApp(8);
        app.runFor(20, 20);
        app.runFor(100);
        app.scaleTo(1);
        app.instances = 0;
        app.downstreamLimit = 0.1;
        app.restartScaler(app.store, Bounds.DEFAULTS);

        app.runFor(60, 100);

        assertThat(app.reason()).contains("limit is elsewhere");
    }

    @Test
    void messagesThatAHostHasInHandKeepItRunningThoughTheirQueueLooksEmpty() throws Exception {
        app = new FakeApp(1);
        Group parcels = publish("parcels", "queue", "parcels");
        Member holder = new Member(
                "holder",
                Member.Role.WORKING,
                0,
                null,
                List.of(new Member.Duty("parcels", parcels.path(), "", false, Member.Work.NONE, false, true, null, 3)),
                List.of(),
                List.of());
        app.ledger.join(holder);
        app.scaleTo(1);

        for (int round = 0; round < 50; round++) {
            app.ledger.heartbeat(holder);
            app.runFor(2);
        }

        assertThat(app.counts).containsOnly(1);
    }

    @Test
    void hostsThatAreFlatOutStayUntilTheirBacklogIsGone() throws Exception {
        app = new FakeApp(4);
        Arrays.fill(app.last, 5999);

        app.runFor(76);

        assertThat(app.backlog()).isZero();
    }

    /** Describes a function that reads no hub. */
    private Group publish(String name, String kind, String trigger) throws IOException {
        Group group = new Group(kind, name, name);
        app.ledger.publish(new PublishedFunction(
                "app",
                name,
                "",
                group,
                false,
                new Binding(kind, Map.of("value", trigger)),
                null,
                null,
                List.of(),
                List.of(),
                List.of()));
        return group;
    }
}
