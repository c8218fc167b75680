package io.millrace.queue.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.millrace.access.internal.Access;
import io.millrace.api.Ordering;
import io.millrace.common.internal.Backoff;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.PlainEvent;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.spi.Sink;
import io.millrace.store.internal.StorageAccount;
import io.millrace.testing.internal.Azurite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same behaviour in a folder and on Azurite. */
class QueueSourceTest {
    private static final FunctionPolicy TWO_TRIES = new FunctionPolicy(
            "work",
            Ordering.NONE,
            FunctionPolicy.Key.OF_THE_PARTITION,
            FunctionPolicy.Batching.SINGLE,
            1,
            0,
            Duration.ofMinutes(1),
            new RetryPolicy(2, new Backoff(Duration.ZERO, Duration.ZERO), List.of(), List.of(), Set.of()),
            false);

    @TempDir
    static Path folder;

    private static Azurite azurite;
    private final String name = "q" + UUID.randomUUID();

    @AfterAll
    static void stop() {
        Optional.ofNullable(azurite).ifPresent(Azurite::close);
    }

    static Stream<Queues> accounts() {
        azurite = requireNonNullElseGet(azurite, Azurite::queues);
        return Stream.of("file:" + folder, azurite.connectionStringWith(azurite))
                .map(text -> Queues.of(new StorageAccount("storage", text, Access.DEFAULT)));
    }

    @ParameterizedTest
    @MethodSource("accounts")
    void aMessageIsHiddenWhileItIsInHandAndCanBeCompletedAfterARenewal(Queues queues) throws IOException {
        QueueSource source = source(queues, Encoding.BASE64);
        assertThat(source.receive(5)).isEmpty();
        queues.add(name, Encoding.BASE64.encode("é".getBytes(UTF_8)));
        assertThat(source.length()).isOne();

        LeasedMessages.Message message = source.receive(5).getFirst();
        message.renew();
        assertThat(source.receive(5)).isEmpty();
        assertThat(source.length()).isZero();
        message.giveBack();
        LeasedMessages.Message again = source.receive(5).getFirst();
        again.renew();
        again.complete();
        again.giveBack();

        assertThat(again.event().body()).asString(UTF_8).isEqualTo("é");
        assertThat(source.receive(5)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("accounts")
    void aMessageThatHasUsedItsAttemptsMovesToThePoisonQueue(Queues queues) throws IOException {
        QueueSource source = source(queues, Encoding.NONE);
        queues.add(name, "a <bad> one & more");

        for (int attempt : List.of(1, 2)) {
            LeasedMessages.Message message = source.receive(5).getFirst();
            assertThat(message.event().attempt()).isEqualTo(attempt);
            message.fail(new IOException());
        }

        assertThat(source.receive(5)).isEmpty();
        assertThat(source.givenUp()).isOne();
        assertThat(queues.take(name + "-poison", 5, Duration.ofSeconds(1)))
                .extracting(Queues.Taken::text)
                .containsExactly("a <bad> one & more");
    }

    @ParameterizedTest
    @MethodSource("accounts")
    void aMessageInAnotherEncodingIsKeptAndHoldsNothingUp(Queues queues) throws IOException {
        queues.add(name, "{\"plain\":true}");
        queues.add(name, "Z29vZA==\r\n");
        QueueSource source = source(queues, Encoding.BASE64);

        assertThat(source.receive(5))
                .extracting(message -> new String(message.event().body(), UTF_8))
                .containsExactly("good");
        assertThat(source.givenUp()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"01", "6100", "efbfbf", "ff"})
    void whatNoRequestCouldCarryIsRefusedRatherThanTriedForEver(String hex) {
        assertThatThrownBy(() -> Encoding.NONE.encode(HexFormat.of().parseHex(hex)))
                .isInstanceOf(Sink.Unwritable.class)
                .hasMessageContaining("base64");
    }

    @Test
    void anyOtherTextGoesAsItIs() {
        QueueSink sink = new QueueSink(
                new StorageAccount("storage", "file:" + folder, Access.DEFAULT), Encoding.NONE, Runnable::run);
        QueueSink.Message message = sink.message(
                name, PlainEvent.of("1", new byte[0], Instant.EPOCH, Map.of()), "é\t<\uFFFD>\r\n".getBytes(UTF_8));

        sink.write(List.of(sink.fromBytes(sink.toBytes(message))))
                .toCompletableFuture()
                .join();

        assertThat(folder.resolve("queues/" + name))
                .isDirectoryContaining(file -> contentOf(file.toFile(), UTF_8).equals("é\t<\uFFFD>\r\n"));
    }

    @Test
    void whatAnyReleaseLeftInAFolderIsTaken() throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("queues/" + name)).resolve("1769846400000-" + UUID.randomUUID()),
                "bmV3");
        Files.writeString(
                Files.createDirectories(folder.resolve("queues/.taken/" + name))
                        .resolve("1769846430000~1~1769846399000-a"),
                "dGFrZW4=");

        assertThat(source(new FolderQueues(folder, InstantSource.system()), Encoding.BASE64)
                        .receive(5))
                .extracting(message -> new String(message.event().body(), UTF_8) + " "
                        + message.event().attempt())
                .containsExactly("taken 2", "new 1");
    }

    private QueueSource source(Queues queues, Encoding encoding) {
        return new QueueSource(
                queues,
                name,
                "",
                TWO_TRIES,
                encoding,
                new LeasedMessages.Pace(5, 0, Duration.ofSeconds(1), Duration.ofSeconds(1)));
    }
}
