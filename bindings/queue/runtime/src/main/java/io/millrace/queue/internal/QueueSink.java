package io.millrace.queue.internal;

import io.millrace.api.Event;
import io.millrace.common.internal.Failures;
import io.millrace.spi.Sink;
import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import io.millrace.store.internal.StorageAccount;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** Adds messages to the queues of one storage account. */
public final class QueueSink implements Sink.Durable<QueueSink.Message> {
    /** Those from one {@code source} to one queue keep their order. */
    public record Message(String queue, String source, String text) {}

    final Queues queues;
    private final String setting;
    private final Encoding encoding;
    private final Executor io;

    QueueSink(StorageAccount account, Encoding encoding, Executor io) {
        this.queues = Queues.of(account);
        this.setting = account.setting();
        this.encoding = encoding;
        this.io = io;
    }

    /** Throws for a name that no queue can have. Letter case makes no difference. */
    static String name(String text) {
        String name = text.toLowerCase(Locale.ROOT);
        if (!StorageAccount.isContainerName(name)) {
            throw new IllegalArgumentException("'" + Failures.oneLine(text)
                    + "' is no queue name. It needs 3 to 63 letters, digits and single hyphens.");
        }
        return name;
    }

    /** Throws for a message that no queue would take. {@code cause} is the event that it is an output of. */
    public Message message(String queue, Event<?> cause, byte[] body) {
        return new Message(
                name(queue), cause.partition().isEmpty() ? cause.id() : cause.partition(), encoding.encode(body));
    }

    @Override
    public String id() {
        return "queues of " + setting;
    }

    @Override
    public byte[] toBytes(Message message) {
        return new BytesOut()
                .text(message.queue())
                .text(message.source())
                .text(message.text())
                .toBytes();
    }

    @Override
    public Message fromBytes(byte[] stored) {
        BytesIn in = new BytesIn(stored);
        return new Message(in.text(), in.text(), in.text());
    }

    @Override
    public long weigh(Message message) {
        return message.text().length();
    }

    @Override
    public Object route(Message message) {
        return List.of(message.queue(), message.source());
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
        return "the " + id();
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
}
