package io.millrace.processor.internal.env;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.HubException;
import io.millrace.client.internal.HubClient;
import io.millrace.engine.internal.Failures;
import io.millrace.engine.internal.Sink;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A hub that outputs go to. Functions must share one for each hub, since order is kept per sink. */
public record HubSink(HubClient client, String hub) implements Sink {
    @Override
    public byte[] encode(
            @Nullable String key, byte[] body, @Nullable String contentType, Map<String, Object> properties) {
        return EventEncoder.event(key, body, contentType, properties);
    }

    @Override
    public int batchBytes() {
        return HubClient.SAFE_BATCH_BYTES;
    }

    @Override
    public CompletionStage<Void> write(@Nullable String key, List<byte[]> outputs) {
        // Even a wrong key or a missing hub is worth waiting out: an operator can mend it, and no output is lost.
        return client.send(hub, key, outputs)
                .exceptionallyCompose(failure -> failedFuture(
                        HubException.kindOf(failure) == HubException.Kind.TOO_LARGE
                                ? new Refused(Failures.message(failure))
                                : failure));
    }

    @Override
    public String toString() {
        return "the hub '" + hub + "'";
    }
}
