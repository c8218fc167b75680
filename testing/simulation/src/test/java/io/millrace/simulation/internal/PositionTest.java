package io.millrace.simulation.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.Wire;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.function.Start;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.Live;
import io.millrace.simulation.internal.Simulation.Instance;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PositionTest extends Scenario {
    private static final String CHECKPOINT = "ns/readings/$default/checkpoint/0";

    @Test
    void eventsSentBeforeTheFirstStartAreAllHandled() {
        hubWith(4);
        List<SentEvent> events = sim.send(3000);

        sim.startHost();
        catchUp();

        assertEachHandledOnce(events);
    }

    @Test
    void aLinkThatIsDetachedTwentyTimesResumesWithNoGap() {
        hubWith(1);
        sim.sendSteadily(50, seconds(60));
        sim.startHost();

        for (int i = 0; i < 20; i++) {
            runUntil(() -> sim.hub.detach(0), seconds(10));
            sim.runFor(seconds(2));
        }
        sim.runFor(seconds(20));
        catchUp();

        assertEachHandledOnce(sim.hub.sent());
    }

    @Test
    void aLinkThatFallsSilentIsReportedAndOpenedAgain() {
        hubWith(1);
        Instance host = sim.startHost();
        runUntil(() -> sim.hub.silence(0), seconds(5));
        List<SentEvent> events = sim.send(10);

        runUntil(() -> !sim.warnings.isEmpty(), seconds(45));
        assertThat(sim.warnings).singleElement().asString().contains("delivers nothing");
        catchUp();

        assertEachHandledOnce(events);
        assertThat(sim.faults(host)).isEmpty();
    }

    @Test
    void aSilentLinkShowsInHealthForAsLongAsItLasts() {
        hubWith(1);
        sim.hub.newLinksAreSilent = true;
        sim.send(10);
        Instance host = sim.startHost();
        sim.runFor(seconds(60));

        assertThat(sim.faults(host)).singleElement().asString().contains("partition 0", "delivers nothing");
    }

    @Test
    void anIdlePartitionRaisesNothing() {
        hubWith(1);
        sim.send(3);
        sim.startHost();

        catchUp();
        int opened = sim.hub.linksOpened();
        sim.runFor(seconds(600));

        assertThat(sim.hub.linksOpened()).isEqualTo(opened);
        assertThat(sim.warnings).isEmpty();
    }

    @Test
    void aStrangerThatKeepsStealingTheLinkIsNamed() {
        hubWith(1);
        Instance host = sim.startHost();

        for (int i = 0; i < 4; i++) {
            runUntil(() -> sim.hub.steal(0), seconds(10));
        }

        assertThat(sim.faults(host))
                .singleElement()
                .asString()
                .contains("keeps taking", "'stranger'", "consumer group of its own");
        sim.runFor(seconds(70));
        assertThat(sim.faults(host)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true, 5", "false, 5", "false, 3000"})
    void aRecreatedHubIsReadFromItsStartWithOneWarning(boolean whileRunning, int newEvents) throws IOException {
        hubWith(4);
        sim.send(4 * 501);
        Instance host = sim.startHost();
        catchUp();
        if (!whileRunning) {
            stop(host);
        }

        sim.hub.replace(sim.world.time());
        List<SentEvent> events = sim.send(newEvents);
        if (!whileRunning) {
            sim.startHost();
        }
        catchUp();

        assertEachHandledOnce(events);
        assertThat(sim.warnings)
                .filteredOn(warning -> !warning.contains("connection was lost"))
                .singleElement()
                .asString()
                .contains("recreated");
        assertThat(checkpoint(0).lineage().newLogs()).isOne();
    }

    @Test
    void aHubThatIsRecreatedWhileALinkIsOpeningSkipsNothing() {
        for (int millis = 0; millis < 60; millis += 2) {
            hubWith(1);
            sim.send(10).forEach(event -> event.excused = true);

            sim.store.records.create(CHECKPOINT, Map.of("offset", "900", "sequencenumber", "9"), new byte[0]);
            sim.startHost();
            while (sim.history.checkpointWrites() == 0) {
                sim.runFor(Duration.ofMillis(1));
            }
            sim.runFor(Duration.ofMillis(millis));
            sim.hub.replace(sim.world.time());
            List<SentEvent> events = sim.send(20);

            catchUp();

            assertEachHandledOnce(events);
        }
    }

    @Test
    void afterAFailoverReadingGoesOnByTimeEvenIfTheHubLooksTheSame() {
        hubWith(1);
        Instant created = sim.hub.createdAt();
        sim.send(100);
        Instance host = sim.startHost();
        catchUp();
        stop(host);

        // The checker tells logs apart by their creation time, so it cannot follow this one.
        sim.history.sdkHostsPresent = true;
        sim.hub.replace(created);
        List<SentEvent> events = sim.send(300);
        sim.startHost();
        sim.runFor(seconds(20));
        sim.history.violations().clear();

        assertEachHandledOnce(events);
        assertThat(sim.warnings).singleElement().asString().contains("failed over");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void expiredEventsAreCountedAndNamed(boolean hubRefusesThePosition) throws IOException {
        hubWith(1);
        sim.hub.refusesExpiredPositions = hubRefusesThePosition;
        List<SentEvent> kept = expire799WhileNoHostRuns();

        sim.startHost();
        catchUp();

        assertEachHandledOnce(kept);
        assertThat(sim.warnings).singleElement().asString().contains("799 events expired", "101 to 899");
        assertThat(checkpoint(0).lineage().expired()).isEqualTo(799);
    }

    @Test
    void anOutOfDateDescriptionNeitherHidesExpiredEventsNorLooksLikeANewHub() throws IOException {
        hubWith(1);
        List<SentEvent> kept = expire799WhileNoHostRuns();
        sim.hub.descriptionLag = 7;

        sim.startHost();
        catchUp();
        sim.runUntil(() -> false, Duration.ofMinutes(5));

        assertEachHandledOnce(kept);
        assertThat(checkpoint(0).lineage().expired()).isEqualTo(799);
        assertThat(sim.warnings).allMatch(warning -> warning.contains("events expired"));
    }

    @Test
    void theCheckpointPassesExpiredEventsEvenIfNoneFollows() throws IOException {
        hubWith(1);
        Instance host = sim.startHost();
        catchUp();
        stop(host);
        sim.send(50);
        sim.hub.expire(0, 50);

        sim.startHost();
        catchUp();

        assertThat(checkpoint(0).sequenceNumber()).isEqualTo(49);
        assertThat(checkpoint(0).lineage().expired()).isEqualTo(50);
    }

    @Test
    void aSlowEventAfterExpiredOnesLeavesTheCheckpointPastThem() throws IOException {
        hubWith(1);
        sim.function.duration = event -> seconds(20);
        Instance host = sim.startHost();
        catchUp();
        stop(host);
        sim.send(50);
        sim.hub.expire(0, 50);
        sim.startHost();
        catchUp();

        List<SentEvent> events = sim.send(1);
        catchUp();

        assertEachHandledOnce(events);
        assertThat(checkpoint(0).lineage().expired()).isEqualTo(50);
    }

    @Test
    void aFunctionThatWasReplacedWhileItStoodStillStopsReading() throws IOException {
        hubWith(2);
        Instance old = sim.startHost();
        catchUp();
        old.machine().freeze(seconds(40));
        sim.app = "successor";
        sim.settings = new HostedFunction.Settings(
                Start.Fixed.OLDEST, true, "app/work", Optional.empty(), Optional.empty(), List.of());
        sim.startHost();

        sim.runFor(seconds(120));
        int moves = sim.history.moves();
        sim.runFor(seconds(120));

        assertThat(sim.history.moves()).isEqualTo(moves);
        assertThat(sim.faults(old)).singleElement().asString().contains("because successor/work does");
        assertThat(shares()).hasSize(1);
    }

    @Test
    void theHolesOfACompactedHubAreNotExpiry() throws IOException {
        hubWith(1);
        List<SentEvent> events = sim.send(1000);
        events.stream().filter(event -> event.sequenceNumber % 3 == 1).forEach(sim.hub::compact);

        sim.startHost();
        catchUp();

        assertEachHandledOnce(
                events.stream().filter(event -> event.sequenceNumber % 3 != 1).toList());
        assertThat(checkpoint(0).lineage().expired()).isZero();
        assertThat(sim.hub.linksOpened()).isLessThan(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ns/readings/$default/checkpoint/0 | offset=4100,sequencenumber=41                     | ''                                                        | 42
            ns/readings/$default/checkpoint/0 | offset=no offset,sequencenumber=41,clientidentifier=x | ''                                                    | 42
            ns/readings/$default/checkpoint/0 | offset=4100,sequencenumber=-9223372036854775808   | ''                                                        | 42
            ns/readings/$default/checkpoint/0 | offset=,sequencenumber=                           | ''                                                        | 0
            ns/readings/$Default/0            | owninghost=old                                    | {"PartitionId":"0","Offset":"4100","SequenceNumber":41}   | 42
            ns/Readings/$Default/0            | owninghost=old                                    | {"PartitionId":"0","Offset":"4100","SequenceNumber":41}   | 42
            $Default/0                        | owninghost=old                                    | {"partitionId":"0","offset":"4100","sequenceNumber":41}   | 42
            $Default/0                        | owninghost=old                                    | {"PartitionId":"0","Offset":null,"SequenceNumber":0}      | 0
            """)
    void aCheckpointOfAnotherKindOfHostIsContinued(String name, String fields, String body, int firstHandled) {
        hubWith(1);
        List<SentEvent> events = sim.send(100);
        events.subList(0, firstHandled).forEach(event -> event.excused = true);
        Map<String, String> metadata = Stream.of(fields.split(","))
                .map(field -> field.split("=", 2))
                .collect(Collectors.toMap(field -> field[0], field -> field[1]));
        sim.store.records.create(name, metadata, body.getBytes(UTF_8));

        sim.startHost();
        catchUp();

        assertThat(handled()).isEqualTo(100 - firstHandled);
        assertEachHandledOnce(events.subList(firstHandled, 100));
    }

    @Test
    void anSdksCheckpointFromBeforeTheHubWasRecreatedSkipsNothing() {
        hubWith(1);
        sim.store.records.create(CHECKPOINT, Map.of("offset", "4100", "sequencenumber", "41"), new byte[0]);
        sim.runFor(Duration.ofHours(1));
        sim.hub.replace(sim.world.time());
        List<SentEvent> events = sim.send(100);

        sim.startHost();
        catchUp();

        assertEachHandledOnce(events);
    }

    @Test
    void latestIsResolvedOnceAndAPartitionAddedLaterStartsAtItsOldest() {
        hubWith(2);
        startAt(Start.Fixed.LATEST);
        sim.send(10).forEach(event -> event.excused = true);
        Instance host = sim.startHost();
        catchUp();
        stop(host);
        List<SentEvent> events = new ArrayList<>(sim.send(10));
        sim.startHost();
        catchUp();

        sim.hub.addPartitions(1);
        events.addAll(sim.send(9));
        catchUp();

        assertEachHandledOnce(events);
        assertThat(handled()).isEqualTo(19);
    }

    @Test
    void aStartTimeBeginsAtTheFirstEventOfThatTime() throws IOException {
        hubWith(1);
        sim.send(10).forEach(event -> event.excused = true);
        sim.runFor(seconds(10));
        startAt(new Start.At(sim.world.time()));
        List<SentEvent> events = sim.send(10);
        sim.function.duration = event -> seconds(20);

        sim.startHost();
        sim.runFor(seconds(10));
        assertThat(checkpoint(0).offset()).as("for an SDK to resume from").isEqualTo("900");
        catchUp();

        assertEachHandledOnce(events);
        assertThat(handled()).isEqualTo(10);
    }

    @Test
    void startingFromACheckpointIsRefusedIfThereIsNone() {
        hubWith(1);
        startAt(Start.Fixed.CHECKPOINT);
        sim.send(10);

        Instance host = sim.startHost();
        sim.runFor(seconds(20));

        assertThat(handled()).isZero();
        assertThat(sim.health(host).ready()).isFalse();
        assertThat(sim.warnings)
                .singleElement()
                .asString()
                .contains("start is 'checkpoint'", "millrace.storage-container");
    }

    @Test
    void anotherAppOnTheSameGroupInAnyLetterCaseIsRefusedEvenWhileTheFirstIsStopped() {
        hubWith(2);
        Instance first = sim.startHost();
        catchUp();
        stop(first);
        sim.send(10);

        sim.app = "other";
        sim.group = new Group("NS", "readings", "$default");
        Instance second = sim.startHost();
        sim.runFor(seconds(20));

        assertThat(handled()).isZero();
        assertThat(sim.health(second).ready()).isFalse();
        assertThat(sim.warnings).singleElement().asString().contains("other/work", "app/work", "replaces=app/work");

        sim.settings = new HostedFunction.Settings(
                Start.Fixed.OLDEST, true, "app/work", Optional.empty(), Optional.empty(), List.of());
        sim.startHost();
        catchUp();
        assertEachHandledOnce(sim.hub.sent());
    }

    @Test
    void aRenamedFunctionGoesOnOnceItsFormerSelfHasStopped() {
        hubWith(2);
        Instance old = sim.startHost();
        catchUp();
        sim.functionName = "renamed";
        Instance renamed = sim.startHost();
        sim.runFor(seconds(20));
        assertThat(sim.health(renamed).ready()).isFalse();

        stop(old);
        sim.send(10);
        catchUp();

        assertEachHandledOnce(sim.hub.sent());
    }

    private void startAt(Start start) {
        sim.settings = new HostedFunction.Settings(start, true, "", Optional.empty(), Optional.empty(), List.of());
    }

    /** Events 0 to 100 are handled, and 101 to 899 expire unread. Returns the hundred after those. */
    private List<SentEvent> expire799WhileNoHostRuns() {
        sim.send(101);
        Instance host = sim.startHost();
        catchUp();
        stop(host);
        List<SentEvent> later = sim.send(899);
        sim.hub.expire(0, 900);
        return later.subList(799, 899);
    }

    @Test
    void aNewFunctionReportsNoExpiryWhereTheDescribedBeginningTrails() throws IOException {
        hubWith(1);
        sim.hub.refusesExpiredPositions = true;
        sim.send(500);
        sim.hub.expire(0, 300);
        sim.hub.descriptionLag = 107;
        sim.appLedger().pause("work");
        sim.startHost();
        sim.runFor(seconds(20));
        sim.hub.descriptionLag = 0;
        sim.appLedger().resume("work");

        catchUp();

        assertThat(checkpoint(0).lineage().expired()).isZero();
        assertThat(sim.warnings).noneMatch(warning -> warning.contains("expired"));
    }

    @Test
    void aDescriptionThatIsBehindAnSdksCheckpointProvesNoNewLog() throws IOException {
        hubWith(1);
        sim.send(200).forEach(sim.hub::excuse);
        sim.store.records.create(sim.group.path() + "/checkpoint/0", Map.of("sequencenumber", "199"), new byte[0]);
        sim.hub.descriptionLag = 50;
        sim.startHost();

        sim.runFor(seconds(180));

        assertThat(handled()).isZero();
        assertThat(checkpoint(0).lineage().newLogs()).isZero();
    }

    @Test
    void readingResumesByOffset() {
        hubWith(1);
        sim.send(10);
        Instance first = sim.startHost();
        catchUp();
        stop(first);

        sim.hub.starts.clear();
        List<SentEvent> later = sim.send(10);
        sim.startHost();
        catchUp();

        assertThat(sim.hub.starts).extracting(StartPosition::annotation).containsExactly(Wire.OFFSET);
        assertEachHandledOnce(later);
    }

    @Test
    void hostsWriteBackWhatTheyKnowWhenTheContainerIsDeleted() throws IOException {
        hubWith(4);
        sim.settings = new HostedFunction.Settings(
                Start.Fixed.LATEST, true, "", Optional.empty(), Optional.empty(), List.of());
        sim.send(2000).forEach(sim.hub::excuse);
        sim.startHost();
        sim.startHost();
        sim.runFor(seconds(10));
        sim.send(200);
        catchUp();
        sim.appLedger().pause("work");
        sim.runFor(seconds(5));

        sim.store.deleteEverything();
        sim.runFor(seconds(40));

        assertThat(sim.appLedger().functions()).hasSize(1);
        assertThat(sim.ledger.reader()).isPresent();
        assertThat(sim.appLedger().live(Live.EMPTY).paused()).containsExactly("work");
        assertThat(sim.liveHosts()).anyMatch(host -> sim.faults(host).toString().contains("deleted"));
        sim.appLedger().resume("work");
        sim.send(4);
        catchUp();
        assertThat(sim.history.calls()).isEqualTo(204);
    }
}
