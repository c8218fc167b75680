package io.millrace.client.internal;

import io.millrace.amqp.internal.AnonymousSasl;
import io.millrace.amqp.internal.ByteStream;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.DirectLink;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.Pump;
import io.millrace.amqp.internal.Wire;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.engine.Connection;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Link;
import org.apache.qpid.proton.engine.Session;
import org.apache.qpid.proton.message.Message;
import org.jspecify.annotations.Nullable;

/** One AMQP connection and its links. Once closed it stays closed, and all that waited on it has failed. */
final class HubConnection implements Pump.Listener {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(60);

    final Tokens tokens;
    final ConnectionString namespace;

    private final EventLoop loop;
    private final Duration timeout;
    private final Pump pump;
    private final Map<Session, LinkOwner> owners = new LinkedHashMap<>();
    private final Map<String, EventSender> senders = new HashMap<>();
    private final Map<String, RequestChannel> channels = new HashMap<>();
    private @Nullable HubException closure;
    private boolean lastReadWasLate;

    HubConnection(
            EventLoop loop, ByteStream stream, ConnectionString namespace, TokenSource source, ClientOptions options) {
        this.loop = loop;
        this.namespace = namespace;
        this.timeout = options.timeout();
        this.tokens = new Tokens(this, source, loop, options.clock());
        this.pump = new Pump(loop, stream, IDLE_TIMEOUT, AnonymousSasl::request, this);
        Connection connection = pump.connection();
        connection.setHostname(namespace.host());
        connection.setContainer(UUID.randomUUID().toString());
        connection.setProperties(Map.of(Symbol.valueOf("product"), "millrace"));
        connection.open();
        pump.flushSoon();
    }

    boolean isClosed() {
        return closure != null;
    }

    /** A session for each owner, as Microsoft's clients have it, since a session holds only so many links. */
    Session openSession(LinkOwner owner) {
        Session session = pump.connection().session();
        session.open();
        if (closure == null) {
            owners.put(session, owner);
        } else {
            HubException reason = closure;
            loop.execute(() -> owner.ended(reason));
        }
        pump.flushSoon();
        return session;
    }

    /** Names a link's two ends, and returns its source for a filter to be added. */
    static Source address(Link link, String from, String to) {
        Source source = new Source();
        source.setAddress(from);
        Target target = new Target();
        target.setAddress(to);
        link.setSource(source);
        link.setTarget(target);
        return source;
    }

    EventSender sender(String hub, String address) {
        return senders.compute(
                address, (unused, old) -> old == null || old.hasEnded() ? new EventSender(this, hub, address) : old);
    }

    CompletableFuture<Message> request(String node, String hub, Map<String, Object> properties, @Nullable String body) {
        RequestChannel channel = channels.compute(
                node, (unused, old) -> old == null || old.hasEnded() ? new RequestChannel(this, node) : old);
        CompletableFuture<Message> reply = channel.request(hub, properties, body);
        if (!node.equals(Wire.MANAGEMENT)) {
            return timed(reply);
        }
        reply.thenRun(() -> lastReadWasLate = false);
        // One partition that is slow to describe itself is no reason to drop every link, but a peer that answers
        // nothing is.
        return timed(reply, reason -> {
            if (lastReadWasLate) {
                pump.close(reason);
            } else {
                lastReadWasLate = true;
                channel.giveUp(new HubException(
                        Kind.TRANSIENT,
                        "The hub '%s' at %s was not described, because %s.".formatted(hub, namespace, reason)));
            }
        });
    }

    /** Gives the whole connection up if the answer is late, so that nothing sent earlier can overtake a retry. */
    <T> CompletableFuture<T> timed(CompletableFuture<T> answer) {
        return timed(answer, pump::close);
    }

    private <T> CompletableFuture<T> timed(CompletableFuture<T> answer, Consumer<String> giveUp) {
        Runnable cancel = loop.timer(
                timeout, () -> giveUp.accept("a request got no answer within " + timeout.toSeconds() + " s"));
        answer.whenComplete((result, failure) -> cancel.run());
        return answer;
    }

    DirectLink claim(String linkName, DirectLink.Messages messages) {
        return pump.shortcut().claim(linkName, messages);
    }

    /** Words an error of the service. After a refusal, the tokens are put again before they are next relied on. */
    HubException error(String hub, @Nullable ErrorCondition condition) {
        HubException error = Errors.of(namespace, hub, condition);
        if (error.kind() == Kind.UNAUTHORIZED) {
            tokens.doubt(hub);
        }
        return error;
    }

    void flushSoon() {
        pump.flushSoon();
    }

    @Override
    public void on(Event event) {
        switch (event.getType()) {
            case DELIVERY -> {
                if (event.getLink().getContext() instanceof LinkOwner owner) {
                    owner.updated(event.getDelivery());
                }
            }
            case LINK_REMOTE_OPEN -> {
                Link link = event.getLink();
                // A refusal looks like an attach with no ends, and its detach follows.
                boolean accepted = link.getRemoteSource() != null || link.getRemoteTarget() != null;
                if (accepted && link.getContext() instanceof LinkOwner owner) {
                    owner.opened();
                }
            }
            case LINK_REMOTE_CLOSE, LINK_REMOTE_DETACH -> {
                event.getLink().close();
                end(event.getSession(), event.getLink().getRemoteCondition());
            }
            case SESSION_REMOTE_CLOSE -> {
                end(event.getSession(), event.getSession().getRemoteCondition());
                event.getSession().free();
            }
            case CONNECTION_REMOTE_CLOSE ->
                pump.close("the service closed it: "
                        + event.getConnection().getRemoteCondition().getDescription());
            default -> {}
        }
    }

    @Override
    public void turnEnded() {
        List.copyOf(owners.values()).forEach(LinkOwner::turnEnded);
    }

    @Override
    public void closed(String reason) {
        HubException lost = new HubException(
                Kind.TRANSIENT, "The connection to %s was lost because %s.".formatted(namespace, reason));
        closure = lost;
        List<LinkOwner> all = List.copyOf(owners.values());
        owners.clear();
        all.forEach(owner -> owner.ended(lost));
    }

    private void end(Session session, @Nullable ErrorCondition error) {
        session.close();
        LinkOwner owner = owners.remove(session);
        if (owner != null) {
            owner.ended(error(owner.hub(), error));
        }
    }
}
