package io.millrace.localhub.internal.amqp;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.MalformedEventException;
import io.millrace.amqp.internal.Transfers;
import io.millrace.localhub.internal.model.Hub;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.Receiver;

/** A link on which a client sends: it takes each message, and answers with the outcome. */
final class Ingress implements Attachment {
    private static final int CREDIT = 300;

    interface Taker {
        void take(byte[] message, int format);
    }

    private final Receiver link;
    private final Runnable access;
    private final Taker taker;
    private final int limit;

    Ingress(Receiver link, Runnable access, int limit, Taker taker) {
        this.limit = limit;
        this.link = link;
        this.access = access;
        this.taker = taker;
        link.setMaxMessageSize(UnsignedLong.valueOf(limit));
        link.setSenderSettleMode(link.getRemoteSenderSettleMode());
    }

    /** Drops what a client sent before it learned that the link had ended. */
    static void discard(Receiver link) {
        while (link.current() != null) {
            Delivery delivery = link.current();
            link.recv();
            if (delivery.isPartial()) {
                return;
            }
            delivery.settle();
        }
    }

    @Override
    public void work() {
        access.run();
        for (Delivery delivery = Transfers.nextComplete(link);
                delivery != null;
                delivery = Transfers.nextComplete(link)) {
            delivery.disposition(outcome(Transfers.take(link), delivery.getMessageFormat()));
            delivery.settle();
        }
        // Somewhat over the limit earns a rejection, which leaves the link usable. Far over, we stop buffering.
        if (link.current() != null && link.current().available() > 4 * limit) {
            throw Hub.tooLarge(link.current().available(), limit);
        }
        if (link.getCredit() <= CREDIT / 2) {
            link.flow(CREDIT - link.getCredit());
        }
    }

    private DeliveryState outcome(byte[] message, int format) {
        try {
            if (message.length > limit) {
                return rejected(Hub.tooLarge(message.length, limit));
            }
            taker.take(message, format);
            return Accepted.getInstance();
        } catch (HubException refused) {
            return rejected(refused);
        } catch (MalformedEventException | IllegalArgumentException invalid) {
            return rejected(new HubException(Kind.NOT_ALLOWED, String.valueOf(invalid.getMessage())));
        }
    }

    private static Rejected rejected(HubException reason) {
        Rejected rejected = new Rejected();
        rejected.setError(reason.toCondition());
        return rejected;
    }
}
