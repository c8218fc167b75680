package io.millrace.client.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.Transfers;
import io.millrace.amqp.internal.Wire;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Outcome;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.Sender;

/** A link for sending to a hub or to one partition. */
final class EventSender implements LinkOwner {
    /** As the outcome of one transfer, these say that its message is at fault. On a link, they would be about its address. */
    private static final Set<Kind> ABOUT_THE_MESSAGE =
            EnumSet.of(Kind.NOT_ALLOWED, Kind.BAD_POSITION, Kind.NO_SUCH_PARTITION);

    private record Unsent(byte[] message, CompletableFuture<Void> accepted) {}

    private final HubConnection connection;
    private final String hub;
    private final Sender link;
    private final Queue<Unsent> awaitingAttach = new ArrayDeque<>();
    private final Map<Delivery, CompletableFuture<Void>> awaitingOutcome = new LinkedHashMap<>();
    private long nextTag;
    private final CompletableFuture<Void> attached = new CompletableFuture<>();
    private boolean ended;

    EventSender(HubConnection connection, String hub, String address) {
        this.connection = connection;
        this.hub = hub;
        String name = UUID.randomUUID().toString();
        link = connection.openSession(this).sender(name);
        HubConnection.address(link, name, address);
        link.setSenderSettleMode(SenderSettleMode.UNSETTLED);
        link.setContext(this);
        link.open();
    }

    CompletableFuture<Void> send(byte[] batch) {
        Unsent unsent = new Unsent(batch, new CompletableFuture<>());
        awaitingAttach.add(unsent);
        if (attached.isDone()) {
            opened();
        }
        return unsent.accepted();
    }

    CompletableFuture<Void> attached() {
        return attached;
    }

    long sizeLimit() {
        long limit = requireNonNullElse(link.getRemoteMaxMessageSize(), UnsignedLong.ZERO)
                .longValue();
        return limit > 0 ? limit : Long.MAX_VALUE;
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public String hub() {
        return hub;
    }

    @Override
    public void opened() {
        attached.complete(null);
        while (!awaitingAttach.isEmpty()) {
            transfer(awaitingAttach.remove());
        }
        connection.flushSoon();
    }

    @Override
    public void updated(Delivery delivery) {
        boolean decided = delivery.getRemoteState() instanceof Outcome || delivery.remotelySettled();
        CompletableFuture<Void> accepted = decided ? awaitingOutcome.remove(delivery) : null;
        if (accepted == null) {
            return;
        }
        delivery.settle();
        if (delivery.getRemoteState() instanceof Accepted) {
            accepted.complete(null);
        } else if (delivery.getRemoteState() instanceof Rejected rejected) {
            HubException error = connection.error(hub, rejected.getError());
            accepted.completeExceptionally(
                    ABOUT_THE_MESSAGE.contains(error.kind())
                            ? new HubException(Kind.REJECTED, String.valueOf(error.getMessage()))
                            : error);
        } else {
            accepted.completeExceptionally(
                    new HubException(Kind.TRANSIENT, "The hub '" + hub + "' did not take a batch."));
        }
    }

    @Override
    public void ended(HubException reason) {
        ended = true;
        attached.completeExceptionally(reason);
        // The link's error may be about one message, and must not condemn the others.
        HubException shared = reason.kind() == Kind.TOO_LARGE
                ? new HubException(Kind.TRANSIENT, String.valueOf(reason.getMessage()))
                : reason;
        Stream.concat(awaitingOutcome.values().stream(), awaitingAttach.stream().map(Unsent::accepted))
                .toList()
                .forEach(accepted -> accepted.completeExceptionally(shared));
    }

    private void transfer(Unsent unsent) {
        if (unsent.message().length > sizeLimit()) {
            unsent.accepted().completeExceptionally(HubException.tooLarge(unsent.message().length, sizeLimit(), hub));
        } else {
            awaitingOutcome.put(
                    Transfers.send(link, nextTag++, Wire.BATCH_FORMAT, unsent.message()), unsent.accepted());
        }
    }
}
