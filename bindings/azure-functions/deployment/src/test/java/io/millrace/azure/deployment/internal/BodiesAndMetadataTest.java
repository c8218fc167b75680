package io.millrace.azure.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import io.millrace.api.Event;
import io.millrace.api.OutputEvent;
import io.millrace.test.FailedEvent;
import io.millrace.test.TestHub;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Inject;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row of Azure Functions' tables of bodies and of metadata. */
class BodiesAndMetadataTest {
    private static final String POJO = "{ \"id\": 7, \"user_name\": \"é\", \"ID\": 8, \"unknown\": 1 }";
    private static final String TIME = "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,3})?";

    @RegisterExtension
    static final QuarkusUnitTest APP =
            Seen.app("", BodyForms.class, BodyForms.Pojo.class, MetadataForms.class, MetadataForms.Stamps.class);

    @Inject
    TestHub hub;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            oneText         | ` { "a" : 1 } `                          | ` { "a" : 1 } `
            oneText         | ``                                       | ``
            oneTextAsString | "é"                                      | "é"
            oneInt          | 42                                       | 42
            oneInt          | ``                                       | 0
            oneLong         | 9007199254740993                         | 9007199254740993
            oneShort        | -7                                       | -7
            oneByte         | 7                                        | 7
            oneFloat        | 1.5                                      | 1.5
            oneDouble       | 1e3                                      | 1000.0
            onePojo         | {"id":7,"user_name":"é","ID":8,"new":1}  | 7/é/null
            onePojo         | \uFEFF{"at":"2024-01-19T13:50:41+01:00"} | 0/null/2024-01-19T12:50:41Z
            onePojo         | ``                                       | 0/null/null
            oneMap          | {"n":1}                                  | {n=1.0}
            oneArray        | [{"id":1},{"id":2}]                      | [1/null/null, 2/null/null]
            oneList         | [{"id":1}]                               | [1/null/null]
            oneOptional     | {"id":1}                                 | Optional[1/null/null]
            oneOptional     | ``                                       | Optional.empty
            oneBytes        | é                                        | [-61, -87]
            oneBoxedBytes   | é                                        | [-61, -87]
            oneBinaryText   | é                                        | é
            oneBinaryPojo   | {"id":1}                                 | 1/null/null
            """)
    void oneBodyArrivesAsInAzure(String function, String body, String seen) {
        hub.send(function, body);

        assertThat(shown(argumentsOf(function).getFirst())).isEqualTo(seen);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            manyTextArray  | { "a": 1 } | plain text | [{ "a": 1 }, , plain text]
            manyTextList   | { "a": 1 } | plain text | [{ "a": 1 }, , plain text]
            manyBytesArray | é          | a          | [[-61, -87], [], [97]]
            manyBoxedArray | é          | a          | [[-61, -87], [], [97]]
            manyBytesList  | é          | a          | [[-61, -87], [], [97]]
            manyBoxedList  | é          | a          | [[-61, -87], [], [97]]
            manyPojoArray  | {"id":1}   | {"id":3}   | [1/null/null, 0/null/null, 3/null/null]
            manyPojoList   | {"id":1}   | {"id":3}   | [1/null/null, 0/null/null, 3/null/null]
            manyJsonArray  | { "a": 1 } | plain text | [{"a":1}, , plain text]
            manyJsonList   | [ 1.50 ]   | plain text | [[1.50], , plain text]
            manyWhole      | { "a": 1 } | plain text | [{"a":1},"","plain text"]
            """)
    void aBatchArrivesAsInAzureAndAnEmptyBodyKeepsItsPlace(String function, String first, String last, String seen) {
        Stream.of(first, "", last).forEach(body -> hub.send(function, body));

        assertThat(shown(argumentsOf(function).getFirst())).isEqualTo(seen);
    }

    @Test
    void oneEventsMetadataBinds() {
        hub.send(
                "one",
                OutputEvent.of("body").withKey("key").withProperty("count", 3).withProperty("text", "é"));

        List<Object> seen = argumentsOf("one");

        Event<String> sent = hub.events("one", String.class).getFirst();
        assertThat(seen.subList(0, 4)).containsExactly(0L, 0L, "0", "0");
        assertThat(seen.get(4)).asString().matches(TIME);
        assertThat(seen.subList(5, 9))
                .containsExactly(
                        "\"" + seen.get(4) + "\"", sent.enqueuedTime(), "key", Map.of("count", 3.0, "text", "é"));
        assertThat(seen.get(9))
                .asInstanceOf(MAP)
                .containsAllEntriesOf(Map.of(
                        "SequenceNumber",
                        0.0,
                        "Offset",
                        0.0,
                        "PartitionKey",
                        "key",
                        "EnqueuedTimeUtc",
                        seen.get(4),
                        "x-opt-partition-key",
                        "key"));
        assertThat(seen.subList(10, 12))
                .containsOnly(Map.of(
                        "FullyQualifiedNamespace",
                        "localhost",
                        "EventHubName",
                        "one",
                        "ConsumerGroup",
                        "$Default",
                        "PartitionId",
                        "0"));
    }

    @Test
    void aBatchsMetadataLinesUpWithItsBodiesPastABadOneAndAMissingKey() {
        hub.send("many", OutputEvent.of(POJO).withProperty("n", 1));
        hub.send("many", "{ not JSON");
        hub.send("many", "key", POJO);

        List<Object> seen = argumentsOf("many");

        String lastOffset = hub.events("many", String.class).getLast().offset();
        assertThat(seen.getFirst()).isEqualTo(List.of(0L, 2L));
        assertThat(seen.get(1)).isEqualTo(new long[] {0, 2});
        assertThat(seen.get(2)).isEqualTo(List.of("0", lastOffset));
        assertThat(shown(seen.get(3))).matches("\\[" + TIME + ", " + TIME + "]");
        assertThat(seen.get(4)).isEqualTo(Arrays.asList(null, "key"));
        assertThat(shown(seen.get(5))).isEqualTo("[{n=1.0}, {}]");
        assertThat(((Map<?, ?>[]) seen.get(6))[1].get("SequenceNumber")).isEqualTo(2.0);
        MetadataForms.Stamps stamps = ((MetadataForms.Stamps[]) seen.get(7))[1];
        assertThat(List.of(stamps.SequenceNumber, stamps.Offset, stamps.PartitionKey))
                .containsExactly("2", lastOffset, "key");
        assertThat(stamps.EnqueuedTimeUtc).matches(TIME);
        assertThat((List<?>) seen.get(8)).hasSize(2).hasOnlyElementsOfType(MetadataForms.Stamps.class);
        assertThat(seen.get(9)).asInstanceOf(MAP).containsEntry("PartitionId", "0");
        assertThat(hub.deadLetters("many")).extracting(FailedEvent::text).containsExactly("{ not JSON");
    }

    @Test
    void aPropertyThatIsNotANumberAndATimeAsADateAreDelivered() {
        hub.send(
                "odd",
                OutputEvent.of("body")
                        .withProperty("ratio", Double.NaN)
                        .withProperty("limit", Float.NEGATIVE_INFINITY));

        assertThat(argumentsOf("odd"))
                .containsExactly(
                        Map.of("ratio", "NaN", "limit", "-Infinity"),
                        Date.from(hub.events("odd", String.class).getFirst().enqueuedTime()));
    }

    @Test
    void aBodysMembersAreBindingValuesToo() {
        hub.send("member", POJO);

        assertThat(argumentsOf("member")).containsExactly(7, "é");
    }

    private List<Object> argumentsOf(String function) {
        hub.awaitHandled();
        List<List<Object>> calls = Seen.by(function);
        assertThat(calls).hasSize(1);
        return calls.getFirst();
    }

    private static String shown(Object value) {
        String wrapped = Arrays.deepToString(new Object[] {value instanceof List<?> list ? list.toArray() : value});
        return wrapped.substring(1, wrapped.length() - 1);
    }
}
