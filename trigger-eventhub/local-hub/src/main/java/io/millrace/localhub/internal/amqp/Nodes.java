package io.millrace.localhub.internal.amqp;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.Transfers;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.auth.Address;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Namespace;
import java.util.Comparator;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.apache.qpid.proton.message.Message;
import org.jspecify.annotations.Nullable;

/** One connection's {@code $cbs} and {@code $management} nodes, which answer requests on a link of their own. */
final class Nodes {
    /** These nodes take no token, so anyone could fill the hub's memory through them but for their limits. */
    static final int MAX_REQUEST_SIZE = 32 << 10;

    private static final int MAX_LINKS = 256;
    private static final int MAX_UNREAD_BYTES = 1 << 20;

    private int links;

    private final Namespace namespace;
    private final Grants grants;
    private final Map<Sender, String> replyLinks = new LinkedHashMap<>();
    private long replies;

    Nodes(Namespace namespace, Grants grants) {
        this.namespace = namespace;
        this.grants = grants;
    }

    static boolean isNode(Address address) {
        return address.matches(Wire.CBS) || address.matches(Wire.MANAGEMENT) || address.matches("*", Wire.MANAGEMENT);
    }

    Attachment requestLink(Receiver link, Address node) {
        countLink();
        Ingress ingress =
                new Ingress(link, () -> {}, MAX_REQUEST_SIZE, (message, format) -> answer(link, node, message));
        return new Attachment() {
            @Override
            public void work() {
                ingress.work();
            }

            @Override
            public void detached() {
                links--;
            }
        };
    }

    Attachment replyLink(Sender link, Address node) {
        countLink();
        link.setSenderSettleMode(SenderSettleMode.SETTLED);
        replyLinks.put(link, node.parts().getLast());
        return new Attachment() {
            @Override
            public void work() {
                if (link.getCredit() <= 0 && link.getSession().getOutgoingBytes() > MAX_UNREAD_BYTES) {
                    throw new HubException(Kind.OVER_QUOTA, "Too many replies are waiting to be read.");
                }
            }

            @Override
            public void detached() {
                links--;
                replyLinks.remove(link);
            }
        };
    }

    private void countLink() {
        if (links == MAX_LINKS) {
            throw new HubException(
                    Kind.OVER_QUOTA, "A connection may hold " + MAX_LINKS + " links to $cbs and $management.");
        }
        links++;
    }

    private void answer(Receiver from, Address node, byte[] encoded) {
        new WireEvent(encoded).validate();
        Message request = Transfers.decode(encoded);
        Message reply = Proton.message();
        reply.setCorrelationId(request.getMessageId());
        try {
            if (node.matches(Wire.CBS)) {
                Object token = request.getBody() instanceof AmqpValue body ? body.getValue() : "";
                grants.put(String.valueOf(token), Address.parse(field(request, "name")));
                reply.setApplicationProperties(
                        new ApplicationProperties(Map.of("status-code", 202, "status-description", "Accepted")));
            } else {
                reply.setBody(new AmqpValue(read(request)));
                reply.setApplicationProperties(
                        new ApplicationProperties(Map.of("status-code", 200, "status-description", "OK")));
            }
        } catch (HubException refusal) {
            reply.setApplicationProperties(new ApplicationProperties(Map.of(
                    "status-code", refusal.kind().status,
                    "status-description", String.valueOf(refusal.getMessage()),
                    "error-condition", refusal.toCondition().getCondition())));
        }
        route(from, node, request.getReplyTo())
                .ifPresent(link -> Transfers.send(link, replies++, 0, Transfers.encode(reply))
                        .settle());
    }

    private Map<String, Object> read(Message request) {
        String name = field(request, "name");
        grants.verify(field(request, "security_token"))
                .forManagement()
                .require(Address.parse(name), null, namespace.now());
        Hub hub = namespace.hub(name);
        String type = field(request, "type");
        if (!field(request, "operation").equals("READ")
                || !(type.equals(Wire.HUB_TYPE) || type.equals(Wire.PARTITION_TYPE))) {
            throw new HubException(Kind.NOT_ALLOWED, "Only a hub or a partition can be read.");
        }
        Map<String, Object> result = new HashMap<>(
                type.equals(Wire.HUB_TYPE) ? describe(hub.properties()) : describe(hub, field(request, "partition")));
        result.put("name", hub.name());
        result.put("type", type);
        return result;
    }

    private static Map<String, Object> describe(HubProperties hub) {
        return Map.of(
                "created_at", Date.from(hub.createdAt()),
                "partition_count", hub.partitions().size(),
                "partition_ids", hub.partitions().toArray(String[]::new),
                "georeplication_factor", 1);
    }

    private static Map<String, Object> describe(Hub hub, String id) {
        PartitionProperties partition = hub.partition(id).log().properties();
        return Map.of(
                "partition",
                id,
                "begin_sequence_number",
                Math.min(partition.firstSequenceNumber(), partition.lastSequenceNumber()),
                Wire.LAST_SEQUENCE_NUMBER,
                partition.lastSequenceNumber(),
                Wire.LAST_OFFSET,
                partition.lastOffset(),
                Wire.LAST_ENQUEUED_TIME,
                Date.from(partition.lastEnqueuedTime()),
                "is_partition_empty",
                partition.isEmpty());
    }

    /** Clients name their reply link by its target, by its name, or not at all. */
    private Optional<Sender> route(Receiver from, Address node, @Nullable String replyTo) {
        Predicate<Sender> named = link -> link.getName().equals(replyTo)
                || (replyTo != null
                        && link.getRemoteTarget() != null
                        && replyTo.equals(link.getRemoteTarget().getAddress()));
        return replyLinks.keySet().stream()
                .filter(link -> node.parts().getLast().equals(replyLinks.get(link)))
                .max(Comparator.comparing(named::test)
                        .thenComparing(link -> link.getSession().equals(from.getSession())));
    }

    private static String field(Message request, String name) {
        return String.valueOf(Transfers.properties(request).getOrDefault(name, ""));
    }
}
