package io.millrace.store.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.KeyHash;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.client.internal.Subscription;
import io.millrace.localhub.internal.HubOptions;
import io.millrace.localhub.internal.LocalHub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What we assume of Event Hubs, on the hub {@code CONTRACT_HUB} of {@code CONTRACT_CONNECTION} or else on the local hub. It sends a few
 * events there, and reads them in {@code $Default}. Earlier events make no difference.
 */
class EventHubsContractTest {
    private static final String HUB = System.getenv().getOrDefault("CONTRACT_HUB", "contract");
    private static final String PARTITION = "1";

    @AutoClose
    static final EventLoop LOOP = new EventLoop();

    @AutoClose
    static LocalHub local;

    static HubClient client;

    private final List<Reader> readers = new ArrayList<>();

    @BeforeAll
    static void connect(@TempDir Path folder) throws IOException {
        String given = System.getenv("CONTRACT_CONNECTION");
        local = given == null ? LocalHub.start(folder, Map.of(HUB, 4), HubOptions.DEFAULTS.withPort(0)) : null;
        client = new HubClient(
                LOOP,
                ConnectionString.parse("CONTRACT_CONNECTION", given == null ? local.connectionString() : given),
                ClientOptions.named("contract", new Access(Settings.of(System.getenv()), Optional::empty)));
    }

    @AfterEach
    void closeTheLinks() {
        readers.forEach(reader -> LOOP.execute(() -> reader.link.close()));
        client.hub(HUB).join();
    }

    @Test
    void aBatchIsNumberedInOrderAndIsReadFromAnOffsetANumberOrATime() {
        WireEvent first = send("a", "b", "c");

        read(StartPosition.afterOffset(first.offset()), false, 9).awaitBodies("b", "c");
        read(StartPosition.fromOffset(first.offset()), false, 9).awaitBodies("a", "b", "c");
        read(StartPosition.fromSequenceNumber(first.sequenceNumber() + 2), false, 9)
                .awaitBodies("c");
        Reader byTime = read(StartPosition.fromTime(first.enqueuedTime()), false, 1);
        await().until(() -> !byTime.events.isEmpty());
        assertThat(byTime.events.getFirst().enqueuedTime()).isEqualTo(first.enqueuedTime());
    }

    @Test
    void anEventReadAgainHasTheSameTimeAndSaysWhereThePartitionEnds() {
        WireEvent first = send("a", "b");
        Reader again = read(StartPosition.fromSequenceNumber(first.sequenceNumber()), false, 1);

        again.awaitBodies("a");

        assertThat(again.events.getFirst().enqueuedTime()).isEqualTo(first.enqueuedTime());
        assertThat(again.events.getFirst().lastInPartition()).isEqualTo(first.sequenceNumber() + 1);
    }

    @Test
    void aDescriptionCatchesUpWithTheLastEventAndNeverLeadsTheFirst() {
        WireEvent last = send("a");
        Reader oldest = read(StartPosition.OLDEST, false, 1);

        await().until(() -> client.partition(HUB, PARTITION).join().lastSequenceNumber() == last.sequenceNumber()
                && !oldest.events.isEmpty());

        assertThat(client.partition(HUB, PARTITION).join().firstSequenceNumber())
                .isLessThanOrEqualTo(oldest.events.getFirst().sequenceNumber());
    }

    @Test
    void aKeyGoesWhereOurCopyOfTheServicesRuleSaysAndStaysOnItsEvent() {
        int partitions = client.hub(HUB).join().partitions().size();
        List<String> keys = IntStream.range(0, 50 * partitions)
                .mapToObj(n -> "Key-é" + n)
                .filter(key -> KeyHash.partition(key, partitions) == 1)
                .limit(20)
                .toList();
        Reader reader = fromNow();

        keys.forEach(key -> client.send(HUB, key, List.of(event(key, key))).join());

        reader.awaitBodies(keys.toArray(String[]::new));
        assertThat(reader.events)
                .extracting(event -> event.partitionKey().orElseThrow())
                .isEqualTo(keys);
    }

    @Test
    void anEventSentToAPartitionKeepsAKeyOfItsOwn() {
        Reader reader = fromNow();

        client.sendToPartition(HUB, PARTITION, List.of(event("one", "a"), event("other", "b")))
                .join();

        reader.awaitBodies("a", "b");
        assertThat(reader.events)
                .extracting(event -> event.partitionKey().orElseThrow())
                .containsExactly("one", "other");
    }

    @Test
    void noMoreArrivesThanWasAskedFor() {
        Reader reader =
                read(StartPosition.fromSequenceNumber(send("a", "b", "c").sequenceNumber()), false, 2);
        reader.awaitBodies("a", "b");

        client.hub(HUB).join();
        assertThat(reader.events).hasSize(2);
        LOOP.execute(() -> reader.link.request(1));

        reader.awaitBodies("a", "b", "c");
    }

    @Test
    void anOwnerEvictsOthersAndShutsOutReadersWithoutAnEpoch() {
        Reader plain = fromNow();
        Reader first = read(StartPosition.LATEST, true, 1);
        assertThat(plain.failure.join().kind()).isEqualTo(HubException.Kind.STOLEN);
        Reader second = read(StartPosition.LATEST, true, 1);
        assertThat(first.failure.join().kind()).isEqualTo(HubException.Kind.STOLEN);

        Reader refused = read(StartPosition.LATEST, false, 1);

        assertThat(refused.failure.join().kind()).isEqualTo(HubException.Kind.STOLEN);
        assertThat(refused.opened).isNotDone();
        assertThat(second.failure).isNotDone();
    }

    @Test
    void aPositionPastTheEndIsRefused() {
        assertThat(read(StartPosition.fromSequenceNumber(Integer.MAX_VALUE * 1000L), false, 1)
                        .failure
                        .join()
                        .kind())
                .isEqualTo(HubException.Kind.BAD_POSITION);
    }

    @Test
    void aSixthReaderIsRefused() {
        IntStream.range(0, 5).forEach(unused -> fromNow());

        assertThat(read(StartPosition.LATEST, false, 1).failure.join().kind()).isEqualTo(HubException.Kind.OVER_QUOTA);
    }

    @Test
    void anEventOfManyFramesPassesUpToTheLimitThatTheLinkStates() {
        long limit = client.sizeLimit(HUB).join();

        assertThat(limit).isGreaterThan(HubClient.SAFE_BATCH_BYTES);
        assertThat(send("x".repeat((int) Math.min(limit, 1 << 20) - 1000))).isNotNull();
    }

    @Test
    void aHubOrPartitionThatDoesNotExistIsToldFromAnOutage() {
        assertThatThrownBy(client.hub("millrace-no-such-hub")::join)
                .matches(failure -> !HubException.isRetryable(failure));
        assertThatThrownBy(client.partition(HUB, "9999")::join)
                .matches(failure -> HubException.kindOf(failure) == HubException.Kind.NO_SUCH_PARTITION);
    }

    /** Sends one batch, and gives its first event as the hub has stamped it. */
    private WireEvent send(String... bodies) {
        Reader reader = fromNow();
        client.sendToPartition(
                        HUB,
                        PARTITION,
                        Stream.of(bodies).map(body -> event(null, body)).toList())
                .join();
        reader.awaitBodies(bodies);
        LOOP.execute(reader.link::close);
        return reader.events.getFirst();
    }

    private static byte[] event(String key, String body) {
        return EventEncoder.event(key, body.getBytes(UTF_8), null, Map.of());
    }

    private Reader fromNow() {
        Reader reader = read(StartPosition.LATEST, false, 100);
        reader.opened.join();
        return reader;
    }

    private Reader read(StartPosition start, boolean exclusive, int credit) {
        Reader reader = new Reader();
        readers.add(reader);
        LOOP.execute(() -> {
            reader.link =
                    client.subscribe(new Subscription.Request(HUB, "$Default", PARTITION, start, exclusive), reader);
            reader.link.request(credit);
        });
        return reader;
    }

    private static final class Reader implements Subscription.Listener {
        final List<WireEvent> events = new CopyOnWriteArrayList<>();
        final CompletableFuture<Void> opened = new CompletableFuture<>();
        final CompletableFuture<HubException> failure = new CompletableFuture<>();
        Subscription link;

        void awaitBodies(String... bodies) {
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(events)
                            .extracting(event -> new String(event.body(), UTF_8))
                            .containsExactly(bodies));
        }

        @Override
        public void opened() {
            opened.complete(null);
        }

        @Override
        public void received(List<WireEvent> batch) {
            events.addAll(batch);
        }

        @Override
        public void failed(HubException reason) {
            failure.complete(reason);
        }
    }
}
