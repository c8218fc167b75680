package io.millrace.azure.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.OutputBinding;
import com.microsoft.azure.functions.RetryContext;
import com.microsoft.azure.functions.annotation.BlobInput;
import com.microsoft.azure.functions.annotation.BlobOutput;
import com.microsoft.azure.functions.annotation.Cardinality;
import com.microsoft.azure.functions.annotation.EventHubOutput;
import com.microsoft.azure.functions.annotation.EventHubTrigger;
import com.microsoft.azure.functions.annotation.ExponentialBackoffRetry;
import com.microsoft.azure.functions.annotation.FunctionName;
import com.microsoft.azure.functions.annotation.StorageAccount;
import com.microsoft.azure.functions.annotation.TimerTrigger;
import com.microsoft.azure.functions.spi.inject.FunctionInstanceInjector;
import io.millrace.api.Event;
import io.millrace.api.OutputEvent;
import io.millrace.test.FailedEvent;
import io.millrace.test.TestHub;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InvocationTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = Seen.app(
                    ",\"logging\":{\"fileLoggingMode\":\"never\"}", App.class, Injected.class, Injector.class)
            .withAdditionalDependency(jar -> jar.addAsServiceProvider(FunctionInstanceInjector.class, Injector.class))
            .overrideConfigKey("OUT", "results")
            .overrideConfigKey("AzureWebJobs.Off.Disabled", "true")
            .overrideConfigKey("Files", "file:target/invocation-test")
            .overrideConfigKey("millrace-azure-functions.exclude", "Tick")
            .setLogRecordPredicate(record -> String.valueOf(record.getMessage()).contains("host.json"))
            .assertLogRecords(records -> assertThat(records)
                    .singleElement()
                    .satisfies(record ->
                            assertThat(record.getMessage()).endsWith("no effect here: logging.fileLoggingMode.")));

    public static class Injector implements FunctionInstanceInjector {
        @Override
        public <T> T getInstance(Class<T> type) throws ReflectiveOperationException {
            return type == Injected.class
                    ? type.cast(new Injected("injected"))
                    : type.getConstructor().newInstance();
        }
    }

    public record Injected(String origin) {
        @FunctionName("Echo")
        @EventHubOutput(name = "out", eventHubName = "%OUT%", connection = "Hub")
        public String echo(
                @EventHubTrigger(name = "in", eventHubName = "echo", connection = "Hub", cardinality = Cardinality.ONE)
                        String text) {
            return text.isEmpty() ? null : text.replace("?", origin);
        }
    }

    public static class App {
        @FunctionName("Retried")
        @ExponentialBackoffRetry(maxRetryCount = 2, minimumInterval = "00:00:01", maximumInterval = "00:15:00")
        public static void retried(
                @EventHubTrigger(
                                name = "in",
                                eventHubName = "retried",
                                connection = "Hub",
                                cardinality = Cardinality.ONE)
                        String text,
                ExecutionContext context) {
            RetryContext retry = context.getRetryContext();
            Seen.add(
                    context,
                    retry.getRetrycount(),
                    retry.getMaxretrycount(),
                    retry.getException() == null ? "" : retry.getException().getMessage(),
                    context.getTraceContext().getTraceparent());
            throw new IllegalStateException(text);
        }

        @FunctionName("Call_Once")
        public void once(
                @EventHubTrigger(name = "in", eventHubName = "once", connection = "Hub", cardinality = Cardinality.ONE)
                        String text,
                @EventHubOutput(name = "out", eventHubName = "%OUT%", connection = "Hub")
                        OutputBinding<List<Object>> out,
                ExecutionContext context) {
            Seen.add(context, text);
            out.setValue(List.of("replaced"));
            out.setValue(List.of(Integer.parseInt(text), "text", Map.of("at", Instant.EPOCH)));
        }

        @FunctionName("Count")
        @StorageAccount("Files")
        public void count(
                @EventHubTrigger(name = "in", eventHubName = "count", connection = "Hub", cardinality = Cardinality.ONE)
                        String text,
                @BlobInput(name = "before", path = "counts/{Device.id}") Integer before,
                @BlobOutput(name = "after", path = "counts/{device.id}") OutputBinding<Integer> after,
                @BlobOutput(name = "log", path = "logs/{sys.methodname}/{DateTime:yyyy-MM}/{{{PartitionKey}}}")
                        OutputBinding<byte[]> log) {
            after.setValue(before == null ? 1 : before + 1);
            log.setValue(new byte[] {0, -1});
        }

        @FunctionName("Off")
        public void off(@EventHubTrigger(name = "in", eventHubName = "off", connection = "Hub") String text) {}

        @FunctionName("Tick")
        public void tick(@TimerTrigger(name = "timer", schedule = "0 * * * * *") String timer) {}
    }

    @Inject
    TestHub hub;

    @BeforeEach
    void reset() {
        hub.reset();
    }

    @Test
    void aRetryAnnotationSaysHowOftenAndThenTheEventIsKept() {
        String parent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
        hub.send("retried", OutputEvent.of("no").withProperty("Diagnostic-Id", parent));

        assertThat(hub.deadLetters("retried")).hasSize(1);
        String thrown = "java.lang.IllegalStateException: no";
        assertThat(Seen.by("Retried"))
                .containsExactly(
                        List.of(0, 2, "", parent), List.of(1, 2, thrown, parent), List.of(2, 2, thrown, parent));
    }

    @Test
    void withoutOneItIsCalledOnceAndAListIsOneEventForEachElement() {
        hub.send("once", "bad");
        hub.send("once", "key", "7");

        assertThat(hub.events("results", String.class))
                .extracting(Event::body, Event::partitionKey)
                .containsExactly(
                        tuple("7", Optional.empty()),
                        tuple("text", Optional.empty()),
                        tuple("{\"at\":\"1970-01-01T00:00:00Z\"}", Optional.empty()));
        assertThat(hub.deadLetters("call-once")).extracting(FailedEvent::text).containsExactly("bad");
        assertThat(Seen.by("Call_Once")).containsExactly(List.of("bad"), List.of("7"));
    }

    @Test
    void anInjectorMakesTheObjectAndATextThatIsAnArrayIsSplit() {
        Stream.of("?", "", "[\"a\", {\"b\": 1}]", "[not JSON").forEach(text -> hub.send("echo", text));

        assertThat(hub.outputs("results", String.class)).containsExactly("injected", "a", "{\"b\":1}", "[not JSON");
    }

    @Test
    void aCallReadsTheBlobThatTheOneBeforeWrote() throws IOException {
        String device = UUID.randomUUID().toString();
        IntStream.range(0, 20).forEach(unused -> hub.send("count", device, "{\"device\":{\"id\":\"" + device + "\"}}"));
        hub.awaitHandled();

        assertThat(Path.of("target/invocation-test/counts", device)).hasContent("20");
        try (Stream<Path> logs = Files.walk(Path.of("target/invocation-test/logs"))) {
            assertThat(logs.map(Path::toString))
                    .anyMatch(path -> path.matches(".*/Count/\\d{4}-\\d\\d/\\{" + device + "}"));
        }
    }

    @Test
    void aFunctionThatIsDisabledOrLeftOutDoesNotRun() {
        assertThatThrownBy(() -> hub.deadLetters("off"))
                .hasMessageContaining("runs no function 'off'")
                .hasMessageNotContaining("tick");
    }
}
