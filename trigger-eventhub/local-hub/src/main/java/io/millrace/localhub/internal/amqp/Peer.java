package io.millrace.localhub.internal.amqp;

import io.millrace.amqp.internal.AnonymousSasl;
import io.millrace.amqp.internal.ByteStream;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.Pump;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.localhub.internal.auth.Address;
import io.millrace.localhub.internal.auth.Right;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Namespace;
import io.millrace.localhub.internal.model.Partition;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Link;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.jspecify.annotations.Nullable;

/** One client's connection: its links, and what its tokens allow. */
public final class Peer implements Pump.Listener {
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(4);

    private static final int MAX_LINKS = 20_000;

    private final Namespace namespace;
    private final Pump pump;
    private final Grants grants;
    private final Nodes nodes;
    private final Map<Link, Attachment> attachments = new LinkedHashMap<>();

    private final EventLoop loop;

    private Peer(Namespace namespace, EventLoop loop, ByteStream stream, String address) {
        this.namespace = namespace;
        this.loop = loop;
        this.grants = new Grants(namespace, address);
        this.nodes = new Nodes(namespace, grants);
        this.pump = new Pump(loop, stream, IDLE_TIMEOUT, AnonymousSasl::serve, this);
    }

    /** {@code address} is the client's IP address. */
    public static void serve(Namespace namespace, EventLoop loop, ByteStream stream, String address) {
        new Peer(namespace, loop, stream, address).pump.flushSoon();
    }

    @Override
    public void on(Event event) {
        switch (event.getType()) {
            case CONNECTION_REMOTE_OPEN -> {
                event.getConnection().setContainer("millrace-local-hub");
                event.getConnection().open();
            }
            case CONNECTION_REMOTE_CLOSE -> event.getConnection().close();
            case SESSION_REMOTE_OPEN -> event.getSession().open();
            case SESSION_REMOTE_CLOSE -> {
                List.copyOf(attachments.keySet()).stream()
                        .filter(link -> link.getSession().equals(event.getSession()))
                        .forEach(this::forget);
                event.getSession().close();
                event.getSession().free();
            }
            case LINK_REMOTE_OPEN -> attach(event.getLink());
            case LINK_REMOTE_CLOSE, LINK_REMOTE_DETACH -> {
                end(event.getLink(), null);
                event.getLink().free();
            }
            case DELIVERY -> work(event.getLink());
            default -> {}
        }
    }

    @Override
    public void turnEnded() {
        List.copyOf(attachments.keySet()).forEach(this::work);
    }

    @Override
    public void closed(String reason) {
        List.copyOf(attachments.keySet()).forEach(this::forget);
    }

    private void attach(Link link) {
        try {
            if (attachments.size() >= MAX_LINKS) {
                throw new HubException(Kind.OVER_QUOTA, "A connection may hold " + MAX_LINKS + " links.");
            }
            Attachment attachment = link instanceof Sender sender ? outgoing(sender) : incoming((Receiver) link);
            link.setSource(link.getRemoteSource());
            link.setTarget(link.getRemoteTarget());
            link.open();
            attachments.put(link, attachment);
        } catch (HubException refusal) {
            // An attach with no source or target is how a client tells a refusal from a link that broke at once.
            link.open();
            end(link, refusal.toCondition());
        }
    }

    private Attachment outgoing(Sender link) {
        Address address = Address.parse(
                link.getRemoteSource() == null
                        ? ""
                        : String.valueOf(link.getRemoteSource().getAddress()));
        if (Nodes.isNode(address)) {
            return nodes.replyLink(link, address);
        }
        if (!address.matches("*", "consumergroups", "*", "partitions", "*")) {
            throw Namespace.notFound(address);
        }
        Runnable access = grants.require(address, Right.LISTEN);
        Hub hub = namespace.hub(address.part(0));
        if (!hub.hasGroup(address.part(2))) {
            throw Namespace.notFound(hub.name() + "/ConsumerGroups/" + address.part(2));
        }
        return new Egress(link, hub, address, access, namespace, pump, loop);
    }

    private Attachment incoming(Receiver link) {
        Address address = Address.parse(
                link.getRemoteTarget() == null
                        ? ""
                        : String.valueOf(link.getRemoteTarget().getAddress()));
        if (Nodes.isNode(address)) {
            return nodes.requestLink(link, address);
        }
        if (!address.matches("*") && !address.matches("*", "partitions", "*")) {
            throw Namespace.notFound(address);
        }
        Runnable access = grants.require(address, Right.SEND);
        Hub hub = namespace.hub(address.part(0));
        Partition fixed = address.matches("*") ? null : hub.partition(address.part(2));
        return new Ingress(
                link,
                access,
                Hub.MAX_MESSAGE_SIZE,
                (message, format) -> publish(hub, fixed, new WireEvent(message), format));
    }

    private void publish(Hub hub, @Nullable Partition fixed, WireEvent message, int format) {
        List<WireEvent> events = format == Wire.BATCH_FORMAT
                ? message.bodyParts().stream().map(WireEvent::new).toList()
                : List.of(message);
        events.forEach(WireEvent::validate);
        String key = message.partitionKey()
                .or(() -> events.stream().findFirst().flatMap(WireEvent::partitionKey))
                .orElse(null);
        if (key != null) {
            EventEncoder.checkKey(key);
        }
        // A batch that is sent to a partition may mix keys, as those of the SDKs' buffered producers do.
        namespace.publish(hub, fixed == null ? hub.route(key) : fixed, events, fixed == null ? key : null);
    }

    private void work(Link link) {
        Attachment attachment = attachments.get(link);
        try {
            if (attachment != null) {
                attachment.work();
            } else if (link instanceof Receiver ended) {
                Ingress.discard(ended);
            }
        } catch (HubException failure) {
            end(link, failure.toCondition());
        } catch (UncheckedIOException failure) {
            end(link, new HubException(Kind.TRANSIENT, String.valueOf(failure.getMessage())).toCondition());
        }
    }

    private void end(Link link, @Nullable ErrorCondition error) {
        forget(link);
        if (link.getLocalState() != EndpointState.CLOSED) {
            link.setCondition(error);
            link.close();
        }
    }

    private void forget(Link link) {
        Optional.ofNullable(attachments.remove(link)).ifPresent(Attachment::detached);
    }
}
