package io.millrace.benchmarks.internal;

import com.azure.messaging.eventhubs.EventData;
import com.azure.messaging.eventhubs.EventHubProducerAsyncClient;
import com.azure.messaging.eventhubs.models.SendOptions;
import io.millrace.access.internal.Access;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.client.internal.ClientOptions;
import io.millrace.client.internal.HubClient;
import io.millrace.testing.internal.Meter;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** A process that sends for ever, with either client, and keeps one batch in flight for each of a few keys. */
public final class Sender {
    private static final int KEYS = 8;
    private static final int BATCH = 500;
    private static final byte[] BODY = MadeUpLog.body(200);

    private Sender() {}

    public static void main(String[] arguments) throws InterruptedException {
        Function<String, CompletableFuture<?>> send = arguments[0].equals("sdk") ? withTheSdk() : withOurClient();
        Meter meter = new Meter();
        for (int i = 0; i < KEYS; i++) {
            String key = "device-" + i;
            Thread.ofPlatform().start(() -> {
                while (true) {
                    send.apply(key).join();
                    meter.count(BATCH);
                }
            });
        }
    }

    private static Function<String, CompletableFuture<?>> withTheSdk() {
        EventHubProducerAsyncClient producer = SdkRelay.results().buildAsyncProducerClient();
        return key -> producer.send(
                        Stream.generate(() -> new EventData(BODY)).limit(BATCH).toList(),
                        new SendOptions().setPartitionKey(key))
                .toFuture();
    }

    private static Function<String, CompletableFuture<?>> withOurClient() {
        HubClient client = new HubClient(
                new EventLoop(),
                ConnectionString.parse("MILLRACE_CONNECTION", SdkHost.connection()),
                ClientOptions.named("bench", Access.DEFAULT));
        return key -> client.send(
                "results",
                key,
                Stream.generate(() -> EventEncoder.event(key, BODY, null, Map.of()))
                        .limit(BATCH)
                        .toList());
    }
}
