package io.millrace.queue.internal;

import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Forwarded;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.PlainEvent;
import io.millrace.engine.internal.call.RetryPolicy;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.queue.internal.Queues.Taken;
import io.millrace.spi.Binding;
import io.millrace.store.internal.StorageAccount;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One queue as a function's trigger. The service counts the attempts, and a message that has used them up moves to the poison queue. */
public final class QueueSource implements LeasedMessages {
    public static final String KIND = "queue";
    /** For how long the messages of an instance that has died stay hidden. Those in hand are renewed three times as often. */
    static final Duration HIDDEN = Duration.ofSeconds(30);

    private static final System.Logger LOG = System.getLogger("io.millrace.function");
    private static final String POISON = "-poison";

    private final Queues queues;
    private final String queue;
    private final String connection;
    private final FunctionPolicy function;
    private final Encoding encoding;
    private final Pace pace;

    QueueSource(Queues queues, String queue, String connection, FunctionPolicy function, Encoding encoding, Pace pace) {
        this.queues = queues;
        this.queue = QueueSink.name(queue);
        this.connection = connection;
        this.function = function;
        this.encoding = encoding;
        this.pace = pace;
        if (!StorageAccount.isContainerName(queue.toLowerCase(Locale.ROOT) + POISON)) {
            throw new IllegalArgumentException(
                    "The queue '" + queue + "' can have no poison queue. Keep its name to 56 characters.");
        }
    }

    /** One that is only to be asked for its length. */
    public static QueueSource toLookAt(StorageAccount account, String queue) {
        return new QueueSource(
                Queues.of(account),
                queue,
                "",
                FunctionPolicy.plain(queue),
                Encoding.NONE,
                new Pace(1, 0, HIDDEN, HIDDEN));
    }

    @Override
    public Group group() {
        return new Group(KIND, queue, function.name());
    }

    @Override
    public String connection() {
        return connection;
    }

    @Override
    public Optional<Binding> description() {
        return Optional.of(new Binding(KIND, Map.of("value", queue)));
    }

    @Override
    public Pace pace() {
        return pace;
    }

    @Override
    public List<LeasedMessages.Message> receive(int most) throws IOException {
        List<LeasedMessages.Message> messages = new ArrayList<>();
        for (Taken taken : queues.take(queue, most, HIDDEN)) {
            Optional<byte[]> body = encoding.decode(taken.text());
            if (body.isEmpty()) {
                poisonUncalled(
                        taken,
                        "It is not Base64. If its sender writes plain text, set millrace.queue.encoding, or host.json's queues.messageEncoding, to none.");
            } else if (taken.dequeueCount() - function.retry().maxAttempts() > RetryPolicy.DEFAULT.maxAttempts()) {
                // A few more than its attempts, since a message is also counted when it is handed back, or dies with
                // others.
                poisonUncalled(
                        taken,
                        "It has been taken " + taken.dequeueCount()
                                + " times, so its calls may be ending their instances.");
            } else {
                messages.add(new InHand(taken, body.get()));
            }
        }
        return messages;
    }

    @Override
    public long length() throws IOException {
        return queues.length(queue);
    }

    @Override
    public long givenUp() throws IOException {
        return queues.length(queue + POISON);
    }

    @Override
    public String toString() {
        return "the queue '" + queue + "'";
    }

    /** If that fails the message comes again, and those that were taken with it need not wait. */
    private void poisonUncalled(Taken message, String reason) {
        try {
            poison(message, reason);
        } catch (IOException failure) {
            LOG.log(
                    Level.WARNING,
                    "%s: Message %s cannot be moved to the queue %s. %s"
                            .formatted(
                                    function.name(),
                                    Failures.oneLine(message.id()),
                                    queue + POISON,
                                    Failures.message(failure)));
        }
    }

    private void poison(Taken message, String reason) throws IOException {
        queues.add(queue + POISON, message.text());
        queues.delete(queue, message);
        LOG.log(
                Level.WARNING,
                "%s: Message %s has moved to the queue %s. %s"
                        .formatted(function.name(), Failures.oneLine(message.id()), queue + POISON, reason));
    }

    /** Each renewal changes the receipt, so no two of its requests may overlap. */
    private final class InHand implements LeasedMessages.Message {
        private final Incoming event;
        private Taken taken;
        private boolean settled;

        InHand(Taken taken, byte[] body) {
            Map<String, @Nullable Object> facts = new HashMap<>(Map.of(
                    "Id", taken.id(),
                    "DequeueCount", (long) taken.dequeueCount(),
                    "InsertionTime", taken.inserted(),
                    "ExpirationTime", taken.expires(),
                    "NextVisibleTime", Instant.now().plus(HIDDEN),
                    "PopReceipt", taken.receipt()));
            this.taken = taken;
            this.event =
                    Forwarded.atAttempt(PlainEvent.of(taken.id(), body, taken.inserted(), facts), taken.dequeueCount());
        }

        @Override
        public Incoming event() {
            return event;
        }

        @Override
        public synchronized void renew() throws IOException {
            if (!settled) {
                taken = queues.hide(queue, taken, HIDDEN).orElse(taken);
            }
        }

        @Override
        public synchronized void complete() throws IOException {
            settled = true;
            queues.delete(queue, taken);
        }

        @Override
        public synchronized void fail(Throwable cause) throws IOException {
            settled = true;
            if (function.retry().givesUp(cause, taken.dequeueCount())) {
                poison(taken, Failures.describe(cause));
            } else {
                queues.hide(
                        queue,
                        taken,
                        function.retry().backoff().after(taken.dequeueCount(), ThreadLocalRandom.current()));
            }
        }

        @Override
        public synchronized void giveBack() throws IOException {
            settled = true;
            queues.hide(queue, taken, Duration.ZERO);
        }
    }
}
