package io.millrace.queue.internal;

import com.azure.core.util.Context;
import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.QueueServiceClient;
import com.azure.storage.queue.QueueServiceClientBuilder;
import com.azure.storage.queue.QueueServiceVersion;
import com.azure.storage.queue.models.QueueErrorCode;
import com.azure.storage.queue.models.QueueMessageItem;
import com.azure.storage.queue.models.QueueStorageException;
import io.millrace.common.internal.Failures;
import io.millrace.spi.Sink;
import io.millrace.store.internal.StorageAccount;
import io.millrace.store.internal.StorageErrors;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Azure's queue service, through Microsoft's client. */
final class AzureQueues implements Queues {
    /** The service would otherwise drop a message after seven days, however long an outage or a pause has lasted. */
    private static final Duration FOR_EVER = Duration.ofSeconds(-1);

    private static final Duration LONGEST_HIDDEN = Duration.ofDays(7);

    private final String setting;
    private final QueueServiceClient service;

    AzureQueues(StorageAccount account) {
        this.setting = account.setting();
        this.service = account.client(
                new QueueServiceClientBuilder()
                        .serviceVersion(QueueServiceVersion.V2020_12_06)
                        .retryOptions(StorageAccount.NO_RETRIES),
                "queue",
                Duration.ofSeconds(30),
                QueueServiceClientBuilder::buildClient);
    }

    @Override
    public void add(String queue, String text) throws IOException {
        Function<QueueClient, Object> send =
                client -> client.sendMessageWithResponse(text, null, FOR_EVER, null, Context.NONE);
        if (request(queue, send).isEmpty()) {
            request(queue, QueueClient::createIfNotExists);
            if (request(queue, send).isEmpty()) {
                throw new IOException("The queue " + queue + " cannot be created yet.");
            }
        }
    }

    @Override
    public List<Taken> take(String queue, int most, Duration hidden) throws IOException {
        return request(
                        queue,
                        client -> client.receiveMessages(most, hidden, null, Context.NONE).stream()
                                .map(AzureQueues::taken)
                                .toList())
                .orElse(List.of());
    }

    @Override
    public Optional<Taken> hide(String queue, Taken message, Duration hidden) throws IOException {
        Duration whole = Duration.ofSeconds(Math.min(hidden.plusMillis(500).toSeconds(), LONGEST_HIDDEN.toSeconds()));
        return request(
                queue,
                client -> message.with(client.updateMessage(message.id(), message.receipt(), null, whole)
                        .getPopReceipt()));
    }

    @Override
    public void delete(String queue, Taken message) throws IOException {
        request(queue, client -> client.deleteMessageWithResponse(message.id(), message.receipt(), null, Context.NONE));
    }

    @Override
    public long length(String queue) throws IOException {
        return request(
                        queue,
                        client -> client.peekMessage() == null
                                ? 0
                                : Math.max(1, client.getProperties().getApproximateMessagesCountLong()))
                .orElse(0L);
    }

    private static Taken taken(QueueMessageItem item) {
        return new Taken(
                item.getMessageId(),
                item.getPopReceipt(),
                Objects.toString(item.getBody(), ""),
                Math.clamp(item.getDequeueCount(), 1, Integer.MAX_VALUE),
                item.getInsertionTime().toInstant(),
                item.getExpirationTime().toInstant());
    }

    /** Empty if the queue or the message is not there, or the message has been taken by another. */
    private <T> Optional<T> request(String queue, Function<QueueClient, T> request) throws IOException {
        try {
            return Optional.of(request.apply(service.getQueueClient(queue)));
        } catch (RuntimeException failure) {
            IOException explained = StorageErrors.explain(failure, "the queue " + queue, setting);
            if (failure instanceof QueueStorageException refused) {
                if (refused.getStatusCode() == 404
                        || QueueErrorCode.POP_RECEIPT_MISMATCH.equals(refused.getErrorCode())) {
                    return Optional.empty();
                } else if (refused.getStatusCode() == 413
                        || QueueErrorCode.INVALID_XML_DOCUMENT.equals(refused.getErrorCode())) {
                    throw new Sink.Unwritable(Failures.message(explained));
                }
            }
            throw explained;
        }
    }
}
