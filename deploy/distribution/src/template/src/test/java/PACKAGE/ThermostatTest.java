package @PACKAGE@;

import static org.junit.jupiter.api.Assertions.assertEquals;

import @PACKAGE@.Thermostat.Alert;
import @PACKAGE@.Thermostat.Reading;
import io.millrace.test.TestHub;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ThermostatTest {
    @Inject
    TestHub hub;

    @Test
    void onlyAReadingAboveNinetyRaisesAnAlert() {
        hub.send("readings", new Reading("boiler", 72));
        hub.send("readings", new Reading("boiler", 95));

        assertEquals(List.of(new Alert("boiler", 95)), hub.outputs("alerts", Alert.class));
    }

    @Test
    void anEventThatIsNoReadingIsKeptAsADeadLetter() {
        hub.send("readings", "not JSON");

        assertEquals("not JSON", hub.deadLetters("check").getFirst().text());
    }
}
