package io.millrace.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A page in Chromium, open at a phone's width and at a desktop's. */
final class Browser implements AutoCloseable {
    static final int PHONE = 320;
    static final int DESKTOP = 1280;

    private static final List<Integer> WIDTHS = List.of(PHONE, DESKTOP);

    private final Child driver = Child.start(
            Map.of("NODE_PATH", Child.inProject("tools/node_modules")),
            List.of("node", Child.inProject("testing/integration/src/test/js/browser.cjs")));
    private int steps;

    Browser open(String address) {
        inBoth("open", address);
        return this;
    }

    /** One of browser.cjs. */
    JsonNode step(int width, String step, String... arguments) {
        try {
            driver.input()
                    .write((Deployment.JSON.writeValueAsString(
                                            Map.of("number", ++steps, "width", width, "step", step, "args", arguments))
                                    + "\n")
                            .getBytes(UTF_8));
            driver.input().flush();
            JsonNode answer = Deployment.JSON.readTree(
                    driver.awaitLine("^" + steps + " (.*)").group(1));
            assertThat(answer.path("error").asText()).isEmpty();
            return answer.path("value");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void inBoth(String step, String... arguments) {
        WIDTHS.forEach(width -> step(width, step, arguments));
    }

    void click(int width, String... texts) {
        Stream.of(texts).forEach(text -> step(width, "click", text));
    }

    /** With single spaces between its words. */
    String text(int width) {
        return step(width, "text").asText().replaceAll("\\s+", " ");
    }

    /** Waits for this at both widths, and then wants no script error, no request elsewhere and no sideways scrolling. */
    void shows(String regex) {
        WIDTHS.forEach(width -> shows(width, regex));
    }

    void shows(int width, String regex) {
        await().atMost(Duration.ofSeconds(Long.getLong("patience", 180)))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(250))
                .untilAsserted(() -> assertThat(text(width)).containsPattern(regex));
        assertThat(step(width, "faults")).isEmpty();
    }

    void sendTestEvent(int width, String key, String body) {
        step(width, "fill", "Partition key", key);
        step(width, "fill", "Body", body);
        click(width, "Send to", "Go ahead");
    }

    /** Sends a test event at each width in turn, and waits for this to become of it. */
    void sendInBoth(String body, String outcome) {
        for (int width : WIDTHS) {
            sendTestEvent(width, "", body);
            shows(width, outcome);
        }
    }

    @Override
    public void close() {
        driver.close();
    }
}
