package io.millrace.client.internal;

import io.millrace.amqp.internal.DirectLink;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.engine.Receiver;
import org.jspecify.annotations.Nullable;

/** A link that reads one partition, and hands on all that arrived in a turn of the loop as one batch. */
final class PartitionReceiver implements Subscription, LinkOwner {
    private final Request request;
    private final String name;
    private final Listener listener;
    private @Nullable HubConnection connection;
    private @Nullable Receiver link;
    private @Nullable DirectLink direct;
    private List<WireEvent> arrived = new ArrayList<>();
    private int creditBeforeAttach;
    private boolean closed;

    PartitionReceiver(Request request, String name, Listener listener) {
        this.request = request;
        this.name = name;
        this.listener = listener;
    }

    void attach(HubConnection connection) {
        if (closed) {
            return;
        }
        Receiver receiver =
                connection.openSession(this).receiver(UUID.randomUUID().toString());
        HubConnection.address(receiver, request.address(), name)
                .setFilter(Map.of(
                        Wire.SELECTOR,
                        new UnknownDescribedType(Wire.SELECTOR, request.start().selector())));
        receiver.setProperties(
                request.exclusive()
                        ? Map.of(Wire.RECEIVER_NAME, name, Wire.EPOCH, 0L)
                        : Map.of(Wire.RECEIVER_NAME, name));
        receiver.setDesiredCapabilities(new Symbol[] {Wire.RUNTIME_METRICS, Wire.GEO_REPLICATION});
        receiver.setSenderSettleMode(SenderSettleMode.SETTLED);
        receiver.setContext(this);
        receiver.open();
        direct = connection.claim(receiver.getName(), message -> arrived.add(new WireEvent(message)));
        direct.addCredit(creditBeforeAttach);
        this.connection = connection;
        this.link = receiver;
    }

    @Override
    public void request(int events) {
        if (direct == null) {
            creditBeforeAttach += events;
        } else {
            direct.addCredit(events);
        }
    }

    @Override
    public void close() {
        closed = true;
        arrived = new ArrayList<>();
        if (link != null && direct != null && connection != null) {
            direct.close();
            link.close();
            connection.flushSoon();
        }
    }

    @Override
    public String hub() {
        return request.hub();
    }

    @Override
    public void opened() {
        if (!closed) {
            listener.opened();
        }
    }

    @Override
    public void turnEnded() {
        if (!arrived.isEmpty()) {
            List<WireEvent> batch = arrived;
            arrived = new ArrayList<>(batch.size());
            listener.received(batch);
        }
    }

    @Override
    public void ended(HubException reason) {
        turnEnded();
        if (!closed) {
            closed = true;
            listener.failed(reason);
        }
    }
}
