package io.millrace.examples.geofence;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.test.TestHub;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@QuarkusTest
class GeofenceTest {
    private static final double DEPOT = 52.37;
    private static final double AWAY = 52.5;

    @Inject
    TestHub hub;

    @BeforeAll
    static void putTheFencesInStorage() throws IOException {
        Files.copy(
                Path.of("fences.json"),
                Files.createDirectories(Path.of("target/storage/reference")).resolve("fences.json"),
                StandardCopyOption.REPLACE_EXISTING);
    }

    @Test
    void leavingWithoutAPermitRaisesAnAlarmAndStayingOutAnother() {
        drive(DEPOT, DEPOT, AWAY, AWAY);
        assertThat(hub.outputs("crossings", Crossing.class))
                .containsExactly(new Crossing("van", "depot", true), new Crossing("van", "depot", false));
        assertThat(alarms()).containsExactly(Alarm.Cause.LEFT_WITHOUT_PERMIT);

        hub.advance(Duration.ofMinutes(30));
        assertThat(alarms()).containsExactly(Alarm.Cause.LEFT_WITHOUT_PERMIT, Alarm.Cause.OUT_TOO_LONG);
    }

    @Test
    void aPermitCoversATripUntilItEndsAndCanBeExtended() {
        permit(Duration.ofHours(1));
        drive(DEPOT, AWAY);
        permit(Duration.ofHours(2));
        hub.advance(Duration.ofMinutes(119));
        assertThat(alarms()).isEmpty();

        hub.advance(Duration.ofMinutes(2));
        assertThat(alarms()).containsExactly(Alarm.Cause.OUT_TOO_LONG);
    }

    @Test
    void comingBackInTimeRaisesNoAlarm() {
        permit(Duration.ofHours(1));
        drive(DEPOT, AWAY, DEPOT);
        hub.advance(Duration.ofDays(1));

        assertThat(alarms()).isEmpty();
    }

    private void drive(double... latitudes) {
        DoubleStream.of(latitudes).forEach(latitude -> hub.send("positions", "van", new Fix("van", latitude, 4.89)));
    }

    /** Events of two hubs that come in the same millisecond have no order, so this waits. */
    private void permit(Duration length) {
        hub.send("permits", "van", new Permit("van", Instant.now().plus(length)));
        hub.awaitHandled();
    }

    private List<Alarm.Cause> alarms() {
        return hub.outputs("alarms", Alarm.class).stream().map(Alarm::cause).toList();
    }
}
