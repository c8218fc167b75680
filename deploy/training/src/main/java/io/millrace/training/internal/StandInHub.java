package io.millrace.training.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.amqp.internal.AnonymousSasl;
import io.millrace.amqp.internal.ByteStream;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.Pump;
import io.millrace.amqp.internal.Transfers;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Link;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.apache.qpid.proton.message.Message;

/** Says yes to everything, as a hub of one partition that holds one event. */
final class StandInHub implements Pump.Listener {
    private static final Map<String, Object> DESCRIPTION = Map.of(
            "created_at",
            Date.from(Instant.EPOCH),
            "partition_ids",
            new String[] {"0"},
            "begin_sequence_number",
            0L,
            Wire.LAST_SEQUENCE_NUMBER,
            0L,
            Wire.LAST_OFFSET,
            "0",
            Wire.LAST_ENQUEUED_TIME,
            Date.from(Instant.EPOCH));

    private final Map<String, Sender> replyLinks = new HashMap<>();
    private long sent;

    /** Returns its port. It ends with the loop. */
    static int serve(EventLoop loop) {
        return loop.vertx()
                .createNetServer()
                .connectHandler(socket -> new Pump(
                                loop,
                                ByteStream.of(socket),
                                Duration.ofMinutes(1),
                                AnonymousSasl::serve,
                                new StandInHub())
                        .flushSoon())
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    @Override
    public void on(Event event) {
        switch (event.getType()) {
            case CONNECTION_REMOTE_OPEN -> event.getConnection().open();
            case SESSION_REMOTE_OPEN -> event.getSession().open();
            case LINK_REMOTE_OPEN -> attach(event.getLink());
            case LINK_REMOTE_CLOSE -> event.getLink().close();
            case DELIVERY -> {
                if (event.getLink() instanceof Receiver link) {
                    take(link);
                }
            }
            default -> {}
        }
    }

    @Override
    public void turnEnded() {}

    @Override
    public void closed(String reason) {}

    private void attach(Link link) {
        link.setSource(link.getRemoteSource());
        link.setTarget(link.getRemoteTarget());
        link.open();
        if (link instanceof Receiver receiver) {
            receiver.flow(100);
        } else if (link.getRemoteSource().getAddress().startsWith("$")) {
            replyLinks.put(link.getName(), (Sender) link);
        } else {
            WireEvent event = new WireEvent(
                    EventEncoder.event(null, "{\"name\":\"a\",\"value\":1.5}".getBytes(UTF_8), null, Map.of()));
            Transfers.send((Sender) link, sent++, 0, EventEncoder.stamped(event, "key", 0, 0, Instant.EPOCH))
                    .settle();
        }
    }

    private void take(Receiver link) {
        for (Delivery delivery = Transfers.nextComplete(link);
                delivery != null;
                delivery = Transfers.nextComplete(link)) {
            byte[] bytes = Transfers.take(link);
            if (delivery.getMessageFormat() != Wire.BATCH_FORMAT) {
                answer(Transfers.decode(bytes));
            }
            delivery.disposition(Accepted.getInstance());
            delivery.settle();
        }
    }

    private void answer(Message request) {
        Message reply = Proton.message();
        reply.setCorrelationId(request.getMessageId());
        reply.setApplicationProperties(new ApplicationProperties(Map.of("status-code", 200)));
        reply.setBody(new AmqpValue(DESCRIPTION));
        Transfers.send(requireNonNull(replyLinks.get(request.getReplyTo())), sent++, 0, Transfers.encode(reply))
                .settle();
    }
}
