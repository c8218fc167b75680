package io.millrace.cosmos.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.spi.Sink;
import io.millrace.spi.Sink.Answer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CosmosSinkTest {
    private final List<List<String>> bulks = new ArrayList<>();

    @Test
    void aDocumentEndsAsItsLastVersionThatIsAccepted() {
        List<Answer> answers = write(
                "{'id':'a','v':1}",
                "{'id':'b','v':1}",
                "{'id':'a','v':2}",
                "{'id':'a','v':'refused'}",
                "{'id':'b','v':'busy'}");

        assertThat(bulks).containsExactly(List.of("a refused", "b busy"), List.of("a 2"));
        assertThat(answers)
                .extracting(answer -> answer.getClass().getSimpleName())
                .containsExactly("Written", "Failed", "Written", "Refused", "Failed");
    }

    @Test
    void aDocumentWithNoIdGetsOneThatACommitKeeps() {
        CosmosSink sink = new CosmosSink("", null, Runnable::run);
        CosmosSink.Document document = CosmosSink.document("{\"price\":1.10}".getBytes(UTF_8));

        assertThat(sink.fromBytes(sink.toBytes(document)).id()).isEqualTo(document.id());
        assertThat(document.json()).asString(UTF_8).contains("1.10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[]", "text", "{'id':1}", "{'id':'a/b'}", "{'id':'..'}", "{'id':''}", "{} {}"})
    void whatIsNoDocumentFailsItsCall(String json) {
        assertThatThrownBy(() -> write(json))
                .isInstanceOf(Sink.Unwritable.class)
                .hasMessageContaining("must be");
    }

    private List<Answer> write(String... documents) {
        Container container = new Container() {
            @Override
            public List<Answer> upsert(List<ObjectNode> bulk) {
                bulks.add(bulk.stream()
                        .map(each ->
                                each.get("id").asText() + " " + each.get("v").asText())
                        .toList());
                return bulk.stream()
                        .<Answer>map(each -> switch (each.get("v").asText()) {
                            case "refused" -> new Answer.Refused("no");
                            case "busy" -> new Answer.Failed(new IOException());
                            default -> Answer.WRITTEN;
                        })
                        .toList();
            }

            @Override
            public Object identity(ObjectNode document) {
                return document.get("id");
            }

            @Override
            public Optional<ObjectNode> read(String id, String partitionKey) {
                throw new UnsupportedOperationException();
            }

            @Override
            public List<JsonNode> query(String sql, Map<String, String> parameters, String partitionKey) {
                throw new UnsupportedOperationException();
            }
        };
        return new CosmosSink("", container, Runnable::run)
                .write(Stream.of(documents)
                        .map(json -> CosmosSink.document(json.replace('\'', '"').getBytes(UTF_8)))
                        .toList())
                .toCompletableFuture()
                .join();
    }
}
