package io.millrace.client.internal;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.Transfers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.Link;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.apache.qpid.proton.engine.Session;
import org.apache.qpid.proton.message.Message;
import org.jspecify.annotations.Nullable;

/** A pair of links for asking {@code $cbs} or {@code $management} and hearing the answer. */
final class RequestChannel implements LinkOwner {
    private record Pending(String hub, CompletableFuture<Message> reply) {}

    private final HubConnection connection;
    private final String node;
    private final String replyTo = UUID.randomUUID().toString();
    private final Sender requests;
    private final Receiver replies;
    private final Map<String, Pending> pending = new HashMap<>();
    private long nextId;
    private boolean ended;

    RequestChannel(HubConnection connection, String node) {
        this.connection = connection;
        this.node = node;
        Session session = connection.openSession(this);
        requests = session.sender(replyTo + ":requests");
        replies = session.receiver(replyTo);
        HubConnection.address(requests, replyTo, node);
        HubConnection.address(replies, node, replyTo);
        for (Link link : List.of(requests, replies)) {
            link.setSenderSettleMode(SenderSettleMode.SETTLED);
            link.setContext(this);
            link.open();
        }
    }

    CompletableFuture<Message> request(String hub, Map<String, Object> properties, @Nullable String body) {
        String id = Long.toString(++nextId);
        Message request = Proton.message();
        request.setMessageId(id);
        request.setReplyTo(replyTo);
        request.setApplicationProperties(new ApplicationProperties(properties));
        request.setBody(body == null ? null : new AmqpValue(body));
        CompletableFuture<Message> reply = new CompletableFuture<>();
        pending.put(id, new Pending(hub, reply));
        replies.flow(1);
        Transfers.send(requests, nextId, 0, Transfers.encode(request)).settle();
        connection.flushSoon();
        return reply;
    }

    /** The session goes only once the service answers, since proton-j would use its channel again at once. */
    void giveUp(HubException reason) {
        requests.close();
        replies.close();
        connection.flushSoon();
        ended(reason);
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public String hub() {
        return node;
    }

    @Override
    public void updated(Delivery unused) {
        for (Delivery delivery = Transfers.nextComplete(replies);
                delivery != null;
                delivery = Transfers.nextComplete(replies)) {
            Message reply = Transfers.decode(Transfers.take(replies));
            delivery.settle();
            Pending asked = pending.remove(String.valueOf(reply.getCorrelationId()));
            if (asked != null) {
                answer(asked, reply);
            }
        }
    }

    @Override
    public void ended(HubException reason) {
        ended = true;
        List.copyOf(pending.values()).forEach(asked -> asked.reply().completeExceptionally(reason));
    }

    private void answer(Pending asked, Message reply) {
        int status = field(reply, "status-code", "statusCode") instanceof Number number ? number.intValue() : 500;
        if (status == 200 || status == 202) {
            asked.reply().complete(reply);
            return;
        }
        Kind kind = switch (status) {
            case 401 -> Kind.UNAUTHORIZED;
            case 404 -> Kind.NOT_FOUND;
            default -> Kind.of(String.valueOf(field(reply, "error-condition", "errorCondition")));
        };
        String reason = String.valueOf(field(reply, "status-description", "statusDescription"));
        asked.reply().completeExceptionally(Errors.of(connection.namespace, asked.hub(), kind, reason));
    }

    private static @Nullable Object field(Message reply, String name, String otherSpelling) {
        Map<String, Object> properties = Transfers.properties(reply);
        return properties.containsKey(name) ? properties.get(name) : properties.get(otherSpelling);
    }
}
