package io.millrace.eventhub.deployment.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.api.EventHubTrigger;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem;
import io.millrace.functions.deployment.internal.BindingAnnotationBuildItem.Role;
import io.millrace.functions.internal.AppSettings;
import io.millrace.spi.Binding;
import io.millrace.spi.FunctionContext;
import io.millrace.spi.Outlet;
import io.millrace.spi.Sink;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The example of docs/own-binding.md. */
class OwnBindingTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = Hubs.app(FileOutput.class, FileSink.class, FileOutputs.class, Copier.class)
            .overrideConfigKey("copies", "target/" + UUID.randomUUID() + ".txt")
            .addBuildChainCustomizer(chain -> chain.addBuildStep(
                            step -> step.produce(new BindingAnnotationBuildItem(FileOutput.class, Role.OUTPUT, "file")))
                    .produces(BindingAnnotationBuildItem.class)
                    .build());

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.METHOD, ElementType.PARAMETER})
    public @interface FileOutput {
        String value();
    }

    record FileSink(Path file) implements Sink<String> {
        @Override
        public long weigh(String line) {
            return line.length();
        }

        @Override
        public Object route(String line) {
            return file;
        }

        @Override
        public CompletionStage<List<Answer>> write(List<String> lines) {
            return CompletableFuture.supplyAsync(() -> {
                try {
                    Files.write(file, lines, CREATE, APPEND, DSYNC);
                    return Sink.forAll(lines, Answer.WRITTEN);
                } catch (IOException e) {
                    return Sink.forAll(lines, new Answer.Failed(e));
                }
            });
        }
    }

    @Singleton
    static class FileOutputs implements Outlet.Provider {
        @Override
        public String kind() {
            return "file";
        }

        @Override
        public Outlet outlet(Binding binding, FunctionContext function) {
            FileSink sink = new FileSink(Path.of(binding.attribute("value")));
            return (call, events) -> (key, body, properties) ->
                    call.emit(sink, new String(function.encode(body).bytes(), UTF_8));
        }
    }

    @Singleton
    static class Copier {
        @EventHubTrigger("in")
        @FileOutput("${copies}")
        String copy(String text) {
            return text;
        }
    }

    @Inject
    Hubs hubs;

    @Test
    void outputsReachTheFileInOrder() {
        hubs.send("in", "key", "a", "b", "c");

        await().untilAsserted(() ->
                assertThat(Path.of(AppSettings.CURRENT.fill("${copies}"))).hasContent("a\nb\nc"));
    }

    @Test
    void thePageShowsThisCode() throws IOException {
        String source =
                Files.readString(Path.of("src/test/java", getClass().getName().replace('.', '/') + ".java"));

        assertThat(Pattern.compile("(?s)```java\n(.*?)```")
                        .matcher(Files.readString(Path.of(System.getProperty("checkout"), "docs/own-binding.md")))
                        .results())
                .hasSize(4)
                .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block.group(1)));
    }
}
