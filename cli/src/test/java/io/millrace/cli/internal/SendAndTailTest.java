package io.millrace.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SendAndTailTest {
    @TempDir
    Path folder;

    LocalHub hub;
    StringWriter out;
    StringWriter err;
    boolean interactive;

    @BeforeEach
    void start() throws IOException {
        hub = LocalHub.start(folder.resolve("hub"), Map.of("one", 1, "many", 4), HubOptions.DEFAULTS);
    }

    @AfterEach
    void stop() throws IOException {
        hub.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"k\":\"é\"}\n{\"k\":2.50}\n",
                "{\"k\":\"é\"}\r\n\r\n  \r\n{\"k\":2.50}",
                "{\"k\":\"é\"}\r{\"k\":2.50}\r",
                "\uFEFF\n{\"k\":\"é\"}\n{\"k\":2.50}\n\n",
                "[{\"k\":\"é\"},{\"k\":2.50}]\n\n",
                "\uFEFF\r\n[\r\n  { \"k\": \"é\" },\r\n  { \"k\": 2.50 }\r\n]\r\n"
            })
    void aFileGivesTheSameEventsHoweverItWasSaved(String content) {
        assertThat(run(content, "send", "one", "--key-field", "k")).isZero();
        assertThat(out).hasToString("Sent 2 events to one.\n");

        assertThat(tail("one")).containsExactlyInAnyOrder("{\"k\":\"é\"}", "{\"k\":2.50}");
    }

    @Test
    void aBinaryFileIsOneEventByteForByte() throws IOException {
        Path file = Files.write(folder.resolve("image"), new byte[] {-1, '\n', 0, '\r'});

        assertThat(run("", "send", "one", file.toString(), "--binary", "--content-type", "image/png"))
                .isZero();

        run("", "tail", "one", "--no-follow", "--json");
        assertThat(out.toString()).contains("\"/woADQ==\"", "image/png").hasLineCount(1);
    }

    @Test
    void linesThatEachHoldAnArrayAreLines() {
        run("[1,2]\n[3]\n", "send", "one");

        assertThat(tail("one")).containsExactly("[1,2]", "[3]");
    }

    @Test
    void textThatOnlyStartsLikeAnArrayIsRefusedWithTheWayOut() {
        assertThat(run("[2026-01-31] started\n", "send", "one")).isOne();
        assertThat(err.toString()).contains("Line 1", "--lines");

        run("[2026-01-31] started\033[2J\n", "send", "one", "--lines");
        assertThat(tail("one")).containsExactly("[2026-01-31] started\\u001b[2J");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"k":          | is not JSON
            {"K":"a"}      | has no 'k' to be its key. Its members are: K.
            {"k":null}     | has a 'k' that cannot be a key
            {"k":"a"} more | is not JSON
            """)
    void aBadLineIsNamedAndTheRestCanFollowInOrder(String line, String problem) {
        String file = "{\"k\":\"a\",\"n\":1}\n\n%s\n{\"k\":\"a\",\"n\":3}\n";

        assertThat(run(file.formatted(line), "send", "one", "--key-field", "k")).isOne();

        assertThat(err.toString()).contains("Line 3 " + problem, "--skip 1");
        assertThat(out).hasToString("Sent 1 event to one.\n");
        run(file.formatted("{\"k\":\"a\",\"n\":2}"), "send", "one", "--key-field", "k", "--skip", "1");
        assertThat(tail("one"))
                .containsExactly("{\"k\":\"a\",\"n\":1}", "{\"k\":\"a\",\"n\":2}", "{\"k\":\"a\",\"n\":3}");
    }

    @Test
    void anEventThatIsTooLargeOrNotUtf8IsNamedByItsLine() throws IOException {
        assertThat(run("a\n" + "x".repeat(2 << 20) + "\nb\n", "send", "one")).isOne();
        assertThat(err.toString()).contains("Line 2 is too large", "1048576");

        Path utf16 = Files.writeString(folder.resolve("utf16"), "c\n", StandardCharsets.UTF_16);
        assertThat(run("", "send", "one", utf16.toString())).isOne();
        assertThat(err.toString()).contains("Line 1 is not UTF-8");
        assertThat(tail("one")).containsExactly("a");
    }

    @Test
    void keysPropertiesAndPositionsComeBackAsJson() throws IOException {
        run("{\"user\":{\"id\":\"user-1\"}}", "send", "many", "--key-field", "/user/id", "-p", "source=test");

        JsonNode event = new ObjectMapper().readTree(tail("many", "--json").getFirst());

        assertThat(Stream.of("/partition", "/sequenceNumber", "/partitionKey", "/properties/source", "/body")
                        .map(field -> event.at(field).asText()))
                .containsExactly("1", "0", "user-1", "test", "{\"user\":{\"id\":\"user-1\"}}");
        assertThat(tail("many", "--from", "1h")).hasSize(1);
        assertThat(tail("many", "--from", "2999-01-01T00:00:00Z")).isEmpty();
        assertThat(tail("many", "--from", "end")).isEmpty();
    }

    @Test
    void aTerminalGetsAProgressBar() throws IOException {
        Path file = Files.writeString(folder.resolve("events"), ("x".repeat(1000) + "\n").repeat(5000));
        interactive = true;

        run("", "send", "many", file.toString());

        assertThat(err.toString()).containsPattern("\r\\[#+\\.+] [\\d,]+ events");
        assertThat(tail("many")).hasSize(5000);
    }

    @Test
    void eachMistakeGetsOneLineWithItsFix() {
        assertThat(run("a", "send", "mnay")).isOne();
        assertThat(err.toString().lines()).singleElement().asString().contains("no hub 'mnay'", "Check the name");
        assertThat(run("", "send", "one", "missing.jsonl")).isOne();
        assertThat(err.toString().lines()).singleElement().asString().contains("no file missing.jsonl");
        assertThat(run("", "tail", "one", "--from", "yesterday")).isOne();
        assertThat(err.toString().lines()).singleElement().asString().contains("such as 2026-01-31T08:00:00Z");
    }

    private List<String> tail(String... arguments) {
        assertThat(run(
                        "",
                        Stream.concat(Stream.of("tail", "--no-follow"), Stream.of(arguments))
                                .toArray(String[]::new)))
                .as(err::toString)
                .isZero();
        return out.toString().lines().toList();
    }

    private int run(String input, String... arguments) {
        out = new StringWriter();
        err = new StringWriter();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                interactive);
        return Millrace.run(Map.of("MILLRACE_CONNECTION", hub.connectionString()), terminal, arguments);
    }
}
