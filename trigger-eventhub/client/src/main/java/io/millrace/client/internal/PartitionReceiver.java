package io.millrace.client.internal;

import io.millrace.amqp.internal.DirectLink;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.Wire;
import io.millrace.amqp.internal.WireEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.engine.Receiver;
import org.jspecify.annotations.Nullable;

/** A link that reads one partition, and hands on all that arrived in a turn of the loop as one batch. */
final class PartitionReceiver implements Subscription, LinkOwner {
    private static final int MAX_NAME_LENGTH = 64;

    private final Request request;
    private final String name;
    private final long leastSequenceNumber;
    private final Listener listener;
    private final Consumer<List<WireEvent>> observer;
    private @Nullable HubConnection connection;
    private @Nullable Receiver link;
    private @Nullable DirectLink direct;
    private List<WireEvent> arrived = new ArrayList<>();
    private int creditBeforeAttach;
    private boolean closed;

    PartitionReceiver(Request request, String name, Listener listener, Consumer<List<WireEvent>> observer) {
        this.observer = observer;
        this.request = request;
        this.name = name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH));
        this.leastSequenceNumber = request.start().annotation().equals(Wire.SEQUENCE_NUMBER)
                ? request.start().least()
                : Long.MIN_VALUE;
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
        direct = connection.claim(
                receiver.getName(), (buffer, from, to) -> arrive(WireEvent.delivered(buffer, from, to)));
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
            observer.accept(batch);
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

    /** On a quiet partition, the service has been seen to begin some events before the one that was asked for. */
    private void arrive(WireEvent event) {
        if (event.sequenceNumber() >= leastSequenceNumber) {
            arrived.add(event);
        } else {
            request(1);
        }
    }
}
