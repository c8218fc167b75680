package io.millrace.it;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The console in a real browser, on real processes. */
@Tag("tools")
class ConsoleTest extends Deployment {
    private static final String HOT = hotReadings(0, 1).findFirst().orElseThrow();
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @AutoClose
    final Browser browser = new Browser();

    private String address;

    @Test
    void anOperatorFindsOutWhyEventsFailAndDealsWithThem() {
        startHub("readings:4", "alerts:2");
        start(Map.of(), "run", jarOf("examples/thermostat"), "--min", "1");
        browser.open(address)
                .shows("1 of 1 running All is well.*readings \\(\\$Default\\) → check → alerts.* 3 \\[1] 0");

        send(Stream.of(HOT), "readings", "--partition", "0");
        eventually(() -> tail("alerts").size() == 1);
        browser.inBoth("evaluate", "getSelection().selectAllChildren(document.querySelector('.partitions td[title]'))");
        send(Stream.of(MARKUP, "b", "c"), "readings", "--partition", "2");
        browser.shows("check has 3 dead letters.*in partition 2, failed with BadBodyException. Mend the cause");
        assertThat(browser.step(Browser.DESKTOP, "evaluate", "getSelection().toString()")
                        .asText())
                .contains("[1]");

        send(Collections.nCopies(150, "{\"value\":[]}").stream(), "readings", "--partition", "1");
        browser.shows("The latest, in partition 1,");
        browser.shows("Dead letters 153 ");
        browser.shows("Arriving a second 0 ");
        browser.inBoth("click", "Dead letters");
        browser.inBoth("click", "partition 2, event 0");
        browser.shows("150 × .* 3 × \\S+ The body is not JSON.*" + Pattern.quote("\"body\": \"" + MARKUP));
        browser.step(Browser.PHONE, "picture", "target/console-phone.png");
        browser.step(Browser.DESKTOP, "picture", "target/console-desktop.png");

        browser.click(Browser.PHONE, "Purge");
        browser.shows(Browser.PHONE, "Delete 150 dead letters for good\\?");
        browser.click(Browser.PHONE, "Cancel");
        browser.click(Browser.DESKTOP, "Purge", "Go ahead");
        browser.shows(Browser.DESKTOP, "Purged 150 dead letters");
        browser.shows("Dead letters 3 (?!.*150 ×)");
        for (int width : List.of(Browser.PHONE, Browser.DESKTOP)) {
            browser.click(width, "Redrive", "Go ahead");
            browser.shows(width, "Redrive done: 0 succeeded, 3 failed");
        }
        browser.click(Browser.PHONE, "Purge", "Go ahead");
        browser.shows("All is well");

        for (int width : List.of(Browser.PHONE, Browser.DESKTOP)) {
            browser.click(width, "Pause", "Go ahead");
            browser.shows("Paused: check");
            // It returns once the instance has followed.
            millrace("pause", "check", "--yes");
            browser.click(width, "Test event");
            browser.sendTestEvent(width, "s-0", HOT);
            browser.shows(width, "It waits in readings. The function is paused.");
            browser.click(width, "Resume", "Go ahead");
            browser.shows("All is well");
            browser.sendTestEvent(width, "", HOT.replace("91", "99"));
            browser.shows(width, "It was handled. Its hubs have since got:.* alerts: \\{[^}]*99.0}");
        }
        browser.sendTestEvent(Browser.PHONE, "k", "nonsense");
        browser.shows(Browser.PHONE, "It became a dead letter: \\S+ The body is not JSON");
    }

    @Test
    void theConsoleCommandShowsAKeysStateAndTimersAndAPodsWholeName() {
        String pod = "sensors-production-westeurope-7d9f8b6c5-x2k4q";
        startHub("readings:2", "averages:1", "heartbeats:2", "alarms:1", "log:1");
        startApp("examples/sensors", Map.of("HOSTNAME", pod)).awaitLine("silence runs on 2 of 2");
        send(hotReadings(0, 1), "readings", "--key", "s-0");
        eventually(() -> run("", "state", "get", "averages", "s-0").exitCode() == 0);
        start(Map.of(), "console");

        browser.open(address).shows("1 running All is well.* " + pod + " ");
        browser.inBoth("click", "State of a key");
        browser.inBoth("fill", "Key", "s-0");
        browser.inBoth("click", "Look up");
        browser.shows("\"sum\": 91");
    }

    @Test
    void anAppThatEndsAtEachStartIsNotTakenForHealthy() {
        startHub("readings:4", "alerts:2");
        start(Map.of("MILLRACE_FUNCTIONS_CHECK_RATE_LIMIT", "many"), "run", jarOf("examples/thermostat"));

        browser.open(address).shows("0 of 1 running\\. Instance \\[\\d] ended with exit code 1.*many");
    }

    @Test
    void anAppThatNeedsMoreThanItsMaximumSaysSo() {
        startHub("readings:8", "alerts:2");
        start(Map.of("MILLRACE_FUNCTIONS_CHECK_RATE_LIMIT", "20"), "run", jarOf("examples/thermostat"), "--max", "1");
        send(hotReadings(0, 5000), "readings", "--key-field", "sensor");

        browser.open(address).shows("held at the maximum of 1");
    }

    @Test
    void whenTheHubOrTheScalerFailsTheLastFiguresStayAndAreMarkedAsOld() throws IOException {
        startHub("readings:4", "alerts:2");
        startThermostat().awaitLine("check runs on 4 of 4");
        millrace("pause", "check", "--yes");
        send(hotReadings(0, 77), "readings");
        String port = Integer.toString(freePort());
        Child scaler = start(Map.of(), "scaler", "--keda", "--port", port);
        browser.open(address).shows("Read-only.*Read \\d s ago Backlog 77 ");

        hub.signal("STOP");
        browser.shows("has not answered.*a gap.*Old figures, read \\d+ s ago Backlog 77 ");
        assertThat(given().get(address + "metrics").asString()).containsPattern("probe_up\\{.*} 0");
        hub.signal("CONT");
        browser.shows("Read \\d s ago Backlog 77 ");

        hub.close();
        browser.shows("Old figures, read \\d+ s ago Backlog 77 ");
        startHub("readings:4", "alerts:2");
        browser.shows("Read \\d s ago Backlog 77 ");

        scaler.close();
        browser.shows("Not answering since \\d\\d:.*Backlog 77 ");
        start(Map.of(), "scaler", "--keda", "--port", port);
        browser.shows("Paused: check.*a gap.*Read \\d s ago Backlog 77 ");
    }

    @Test
    void withoutTheTokenNothingActsAndNoEventIsShown() {
        startHub("readings:4", "alerts:2");
        start(Map.of(), "run", jarOf("examples/thermostat"), "--min", "1");
        send(Stream.of("private"), "readings");
        String bare = address.replaceFirst("#.*", "");

        browser.open(bare).shows("Read-only.*1 dead letter");

        assertThat(given().get(bare + "overview").asString()).doesNotContain("private");
        assertThat(browser.text(Browser.DESKTOP)).doesNotContain("Pause");
        given().body("{\"function\":\"check\"}")
                .post(bare + "actions/pause")
                .then()
                .statusCode(403);
        given().header("Authorization", "Bearer 0")
                .body("{\"function\":\"check\"}")
                .post(bare + "actions/letters")
                .then()
                .statusCode(403);
    }

    @Test
    void inATerminalTheDemosConsoleStaysAfterItsEnd() throws IOException {
        Child demo = app(Child.start(
                Map.of("JAVA_HOME", System.getProperty("java.home")),
                List.of(
                        "script",
                        "--quiet",
                        "--flush",
                        "--command",
                        unpackedArchive().resolve("bin/millrace") + " demo",
                        "/dev/null")));
        browser.open(demo.awaitLine("The console is at (\\S+)").group(1));

        browser.shows(Browser.DESKTOP, "4 of 4 running.*Handled a second ([6-9]\\d\\d|1,\\d{3})");
        browser.step(Browser.DESKTOP, "picture", "target/console-demo.png");
        demo.awaitLine("until you press Ctrl-C");
        browser.shows("0 of 0 running All is well");
    }

    private Child start(Map<String, String> more, String... arguments) {
        Map<String, String> environment = new HashMap<>(more);
        environment.putAll(Map.of("MILLRACE_CONNECTION", connection, "MILLRACE_STORAGE", storage));
        List<String> command = new ArrayList<>(List.of("-jar", Child.inProject("cli/target/millrace-cli.jar")));
        command.addAll(List.of(arguments));
        command.addAll(command.contains("--port") ? List.of() : List.of("--port", "0"));
        Child server = app(Child.java(environment, command.toArray(String[]::new)));
        address = server.awaitLine("The console is at (.*)").group(1);
        return server;
    }
}
