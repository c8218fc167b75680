package io.millrace.functions.internal.body;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"JavaUtilDate", "UnusedVariable"})
class BodyFormatTest {
    record Reading(String sensor, double value) {}

    record Trip(String driverId, Reading last, List<Reading> all) {}

    record Count(long count) {}

    record At(Instant at) {}

    record Dated(Date at) {}

    record Zoned(OffsetDateTime at) {}

    record Day(LocalDate day) {}

    enum Level {
        HIGH,
        LOW
    }

    record Alarm(Level level) {}

    record Trade(String e) {}

    record Ticker(long t, long T) {}

    record Lenient(
            @JsonSetter(nulls = Nulls.AS_EMPTY) int count,
            @JsonAlias("who") String name) {}

    record Patterned(
            @JsonFormat(pattern = "yyyyMMddHHmmss", timezone = "UTC")
            Instant at) {}

    record Millis(
            @JsonFormat(without = JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
            Instant at) {}

    static class Bean {
        public String sensor;
        public double value;
        public int retries = 3;
    }

    static class Open {
        final Map<String, Object> rest = new HashMap<>();
        public String sensor;

        @JsonAnySetter
        void other(String name, Object value) {
            rest.put(name, value);
        }
    }

    static class Flat {
        @JsonUnwrapped
        public Bean bean;

        public String site;
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Fix.class, name = "fix"),
        @JsonSubTypes.Type(value = Ping.class, name = "ping")
    })
    interface Message {}

    record Fix(double lat, Reading reading) implements Message {}

    record Ping(String note) implements Message {}

    private final ObjectMapper app = new ObjectMapper()
            .registerModules(new JavaTimeModule(), new Jdk8Module())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    private BodyFormat format = new BodyFormat(app, List.of());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'Sensor':'s1','Value':95.5}",
                "{'SENSOR':'s1','other':{'value':1},'value':'95.5'}",
                "{'Value':1,'sensor':'s1','value':95.5}",
                "{'value':95.5,'Value':1,'sensor':'s1'}",
                "\uFEFF{'sensor':'s1','value':95.5}\r\n"
            })
    void membersMatchInAnyLetterCaseAndTheExactNameWins(String body) throws IOException {
        assertThat(read(body, Reading.class)).isEqualTo(new Reading("s1", 95.5));
    }

    @Test
    void thatHoldsAtAnyDepthAndForOtherWordSeparators() throws IOException {
        Reading one = new Reading("a", 1);
        assertThat(read(
                        "{'last':{'Sensor':'a','Value':1},'driver_id':'d','All':[{'sensor':'a','VALUE':1}]}",
                        Trip.class))
                .isEqualTo(new Trip("d", one, List.of(one)));
        assertThat(read("{'reading':{'Value':1,'Sensor':'a'},'type':'fix','Lat':2}", Message.class))
                .isEqualTo(new Fix(2, one));
        assertThat(read("{'type':'ping','other':1}", Message.class)).isEqualTo(new Ping(null));
    }

    @Test
    void namesThatDifferOnlyInCaseStayApart() throws IOException {
        assertThat(read("{'E':1705668641123,'e':'trade'}", Trade.class)).isEqualTo(new Trade("trade"));
        assertThat(read("{'T':2,'t':1}", Ticker.class)).isEqualTo(new Ticker(1, 2));
        assertRefused("{'Sensor':'a','SENSOR':'b','value':1}", Reading.class, "'sensor'", "twice");
        assertRefused("{'value':1,'value':2,'sensor':'a'}", Reading.class, "'value'", "twice");
    }

    @Test
    void aBodyOfAnotherShapeSaysThatNoMemberMatched() {
        assertRefused(
                "{'records':[{'sensor':'s1','value':95.5}]}", Reading.class, "No member", "records", "sensor, value");
        assertRefused("[{'other':1}]", Trade[].class, "No member", "/0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'sensor':'s1','value':null}", "{'sensor':'s1'}", "{'sensor':'s1','value':''}"})
    void aPrimitiveWithNoValueIsNamedWithItsFix(String body) {
        assertRefused(body, Reading.class, "/value", "Double");
        assertRefused(body, Bean.class, "/value", "Double");
        assertRefused("{'all':[" + body + "]}", Trip.class, "/all/0/value", "Double");
    }

    @Test
    void aFractionIsNoWholeNumber() throws IOException {
        assertRefused("{'count':3.9}", Count.class, "/count", "3.9", "double");
        assertRefused("[1,2.5]", int[].class, "/1");
        assertRefused("{'count':1e999999999}", Count.class, "/count");
        assertThat(read("{'count':3.0}", Count.class)).isEqualTo(new Count(3));
        assertThat(read("{'count':1e3}", Count.class)).isEqualTo(new Count(1000));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1705668641123               | 2024-01-19T12:50:41.123Z
            1705668641                  | 2024-01-19T12:50:41Z
            1705668641.123              | 2024-01-19T12:50:41.123Z
            1705668641123.0             | 2024-01-19T12:50:41.123Z
            1705668641123000            | 2024-01-19T12:50:41.123Z
            1705668641123000000         | 2024-01-19T12:50:41.123Z
            638412654411230000          | 2024-01-19T12:50:41.123Z
            '1705668641123'             | 2024-01-19T12:50:41.123Z
            '2024-01-19T12:50:41+0200'  | 2024-01-19T10:50:41Z
            '2024-01-19 12:50:41.5+02'  | 2024-01-19T10:50:41.500Z
            0                           | 1970-01-01T00:00:00Z
            """)
    void aTimeIsReadInTheUnitThatItsSizeShows(String written, Instant meant) throws IOException {
        String body = "{'at':" + written + "}";
        assertThat(read(body, At.class).at()).isEqualTo(meant);
        assertThat(read(body, Dated.class).at().toInstant()).isEqualTo(meant);
        assertThat(read(body, Zoned.class).at().toInstant()).isEqualTo(meant);
    }

    @Test
    void aTimeThatCouldMeanSeveralThingsIsRefused() {
        assertRefused("{'at':20240119125041}", At.class, "/at", "@JsonFormat");
        assertRefused("{'at':20240119}", Dated.class, "/at", "@JsonFormat");
        assertRefused("{'at':'2024-01-19T12:50:41'}", At.class, "/at", "LocalDateTime");
        assertRefused("{'day':20240119}", Day.class, "/day");
    }

    @Test
    void notANumberAndConstantsInAnotherCaseAreRead() throws IOException {
        assertThat(read("{'sensor':'s','value':NaN}", Reading.class).value()).isNaN();
        assertThat(read("{'level':'High'}", Alarm.class).level()).isEqualTo(Level.HIGH);
    }

    @Test
    void linesOfJsonAreAnArray() throws IOException {
        String lines = "{'sensor':'a','value':1}\r\n\r\n{'Sensor':'b','Value':2}\n";
        List<Reading> both = List.of(new Reading("a", 1), new Reading("b", 2));
        assertThat(read(lines, Reading[].class)).containsExactlyElementsOf(both);
        assertThat(format.reader(new TypeReference<List<Reading>>() {}.getType())
                        .read(bytes(lines)))
                .isEqualTo(both);
        assertThat(read("{'sensor':'a','value':1}", Reading[].class)).hasSize(1);
        assertRefused(lines, Reading.class, "several JSON values", "Reading[]");
    }

    @Test
    void textLosesItsByteOrderMarkAndIsNeverUtf16() throws IOException {
        assertThat(read("\uFEFFhello", String.class)).isEqualTo("hello");
        assertThat(read("from C\0", String.class)).isEqualTo("from C\0");
        for (Charset charset : List.of(UTF_16, UTF_16LE, UTF_16BE)) {
            assertThatThrownBy(() -> format.reader(String.class).read("hello".getBytes(charset)))
                    .hasMessageContaining("UTF-16");
        }
    }

    @Test
    void aKeyIsFoundByTheSameRules() {
        Function<String, Optional<String>> key =
                body -> format.member("/device/sensorId").apply(bytes(body)).map(JsonNode::asText);
        assertThat(key.apply("{'v':NaN,'Device':{'sensor_id':'s1'}}")).contains("s1");
        assertThat(key.apply("{'device':{'SensorId':'other','sensorId':'s1'}}")).contains("s1");
        assertThat(key.apply("{'device':{'sensorId':null}}")).isEmpty();
    }

    @Test
    void whatTheUserHasChosenWins() throws IOException {
        assertThat(read("{'who':'me'}", Lenient.class)).isEqualTo(new Lenient(0, "me"));
        assertThat(read("{'value':1}", Bean.class).retries).isEqualTo(3);
        assertThat(read("{'Sensor':'s'}", Open.class).rest).containsKey("Sensor");
        assertThat(read("{'sensor':'s','value':1}", Flat.class).bean.value).isEqualTo(1);
        assertThat(read("{'at':'20240119125041'}", Patterned.class).at()).isEqualTo("2024-01-19T12:50:41Z");
        assertThat(read("{'at':1705668641}", Millis.class).at()).isEqualTo("1970-01-20T17:47:48.641Z");

        format = new BodyFormat(
                app,
                List.of(mapper -> mapper.disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                        .enable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)));
        assertThat(read("{'sensor':'s1'}", Reading.class)).isEqualTo(new Reading("s1", 0));
        assertThat(read("{'count':3.9}", Count.class)).isEqualTo(new Count(3));
    }

    @Test
    void theAppsOwnMapperIsUnchanged() throws IOException {
        read("{'Sensor':'s1','Value':95.5}", Reading.class);
        assertThat(app.readValue(bytes("{'Sensor':'s1'}"), Reading.class)).isEqualTo(new Reading(null, 0));
    }

    private void assertRefused(String body, Class<?> type, String... words) {
        assertThatThrownBy(() -> read(body, type))
                .isInstanceOf(IOException.class)
                .hasNoCause()
                .hasMessageContainingAll(words);
    }

    private <T> T read(String body, Class<T> type) throws IOException {
        return type.cast(format.reader(type).read(bytes(body)));
    }

    private static byte[] bytes(String body) {
        return body.replace('\'', '"').getBytes(UTF_8);
    }
}
