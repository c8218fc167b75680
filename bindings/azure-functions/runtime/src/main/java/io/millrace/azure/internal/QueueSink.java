package io.millrace.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.util.BinaryData;
import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.QueueServiceClient;
import com.azure.storage.queue.QueueServiceClientBuilder;
import com.azure.storage.queue.QueueServiceVersion;
import com.azure.storage.queue.models.QueueErrorCode;
import com.azure.storage.queue.models.QueueStorageException;
import io.millrace.common.internal.Failures;
import io.millrace.spi.Sink;
import io.millrace.store.internal.Blobs;
import io.millrace.store.internal.StorageAccount;
import io.millrace.store.internal.StorageErrors;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/** The queues of one storage account. */
final class QueueSink implements Sink<QueueSink.Message> {
    /** Those from one partition to one queue keep their order. */
    record Message(String queue, String partition, String text) {}

    private static final int MAX_MESSAGE_SIZE = 64 << 10;

    private static final Pattern NOT_IN_XML = Pattern.compile("[\\x00-\\x1F\\x{FFFE}\\x{FFFF}&&[^\\t\\n\\r]]");

    private interface Queues {
        void add(String queue, String message) throws IOException;
    }

    private final String setting;
    private final boolean base64;
    private final Executor io;
    private final Queues queues;

    QueueSink(StorageAccount account, boolean base64, Executor io) {
        this.setting = account.setting();
        this.base64 = base64;
        this.io = io;
        this.queues = account.folder().isPresent() ? inAFolder(account.blobs()) : inAzure(account);
    }

    /** Throws for a message that no queue would take. */
    Message message(String queue, String partition, byte[] body) {
        byte[] encoded = base64 ? Base64.getEncoder().encode(body) : body;
        if (encoded.length > MAX_MESSAGE_SIZE) {
            throw new Unwritable("A message of %d bytes, as it is encoded, is over a queue's limit of %d."
                    .formatted(encoded.length, MAX_MESSAGE_SIZE));
        }
        String text = new String(encoded, UTF_8);
        if (NOT_IN_XML.matcher(text).find() || !Arrays.equals(text.getBytes(UTF_8), encoded)) {
            throw new Unwritable(
                    "A message is not text that XML can hold. Set queues.messageEncoding to base64 in host.json.");
        }
        return new Message(queue, partition, text);
    }

    @Override
    public long weigh(Message message) {
        return message.text().length();
    }

    @Override
    public Object route(Message message) {
        return List.of(message.queue(), message.partition());
    }

    @Override
    public int maxItems() {
        return 1;
    }

    @Override
    public CompletionStage<List<Answer>> write(List<Message> one) {
        return CompletableFuture.supplyAsync(() -> List.of(add(one.getFirst())), io);
    }

    @Override
    public String toString() {
        return "the queues of " + setting;
    }

    private Answer add(Message message) {
        try {
            queues.add(message.queue(), message.text());
            return Answer.WRITTEN;
        } catch (Unwritable never) {
            return new Answer.Refused(Failures.message(never));
        } catch (IOException failure) {
            return new Answer.Failed(failure);
        }
    }

    /** Each message is a file, at {@code FOLDER/queues/QUEUE/}. */
    private static Queues inAFolder(Blobs files) {
        return (queue, message) -> files.put(
                "queues/" + queue + "/" + System.currentTimeMillis() + "-" + UUID.randomUUID(),
                BinaryData.fromString(message),
                null);
    }

    private static Queues inAzure(StorageAccount account) {
        QueueServiceClient service = account.client(
                new QueueServiceClientBuilder()
                        .serviceVersion(QueueServiceVersion.V2020_12_06)
                        .retryOptions(StorageAccount.NO_RETRIES),
                "queue",
                Duration.ofSeconds(30),
                QueueServiceClientBuilder::buildClient);
        return (name, message) -> {
            try {
                send(service.getQueueClient(name), message);
            } catch (RuntimeException failure) {
                IOException explained = StorageErrors.explain(failure, "the queue " + name, account.setting());
                if (failure instanceof QueueStorageException refused
                        && (refused.getStatusCode() == 413
                                || QueueErrorCode.INVALID_XML_DOCUMENT.equals(refused.getErrorCode()))) {
                    throw new Unwritable(Failures.message(explained));
                }
                throw explained;
            }
        };
    }

    private static void send(QueueClient queue, String message) {
        try {
            queue.sendMessage(message);
        } catch (QueueStorageException refused) {
            if (refused.getStatusCode() != 404) {
                throw refused;
            }
            queue.createIfNotExists();
            queue.sendMessage(message);
        }
    }
}
