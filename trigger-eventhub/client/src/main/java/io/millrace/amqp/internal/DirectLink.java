package io.millrace.amqp.internal;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A receiving link whose transfers and credit bypass proton-j. Its counters are AMQP's, and wrap around as those do. */
public final class DirectLink {
    /** Above the largest event of any tier. */
    private static final int MAX_MESSAGE_SIZE = 32 << 20;

    /** What proton-j says for a session's only link, and for the first transfer id of a session that sends none. */
    private static final int HANDLE = 0;

    private static final int NEXT_OUTGOING_ID = 1;

    private static final int DELIVERY_ID_FIELD = 1;
    private static final int SETTLED_FIELD = 4;
    private static final int MORE_FIELD = 5;
    private static final int ABORTED_FIELD = 9;

    /** Takes each whole message. The buffer is its to read only until it returns. */
    public interface Messages {
        void accept(byte[] buffer, int from, int to);
    }

    private final Consumer<byte[]> peer;
    private final Messages messages;
    private int channel = -1;
    private int nextIncomingId;
    private int deliveryCount;
    private int credit;
    private boolean closed;

    // Of the delivery that is arriving.
    private @Nullable ByteArrayOutputStream earlierFrames;
    private int deliveryId;
    private boolean settled;

    DirectLink(Consumer<byte[]> peer, Messages messages) {
        this.peer = peer;
        this.messages = messages;
    }

    public void addCredit(int more) {
        credit += more;
        if (channel >= 0 && credit > 0) {
            AmqpWriter flow = new AmqpWriter(64).descriptor(Performative.FLOW.code);
            int list = flow.openList();
            flow.uint(nextIncomingId)
                    .uint(Integer.MAX_VALUE)
                    .uint(NEXT_OUTGOING_ID)
                    .uint(Integer.MAX_VALUE)
                    .uint(HANDLE)
                    .uint(deliveryCount)
                    .uint(credit)
                    .close(list, 7);
            send(flow);
        }
    }

    /** Says no more, and drops what the peer sends until it hears of the detach. */
    public void close() {
        closed = true;
        earlierFrames = null;
    }

    void attached(int ourChannel, int firstTransferId, int firstDeliveryCount) {
        channel = ourChannel;
        nextIncomingId = firstTransferId;
        deliveryCount = firstDeliveryCount;
        addCredit(0);
    }

    /** Takes a frame whose reader stands at the transfer's fields, and whose payload ends at {@code end}. */
    void transfer(AmqpReader in, byte[] frame, int end) {
        nextIncomingId++;
        boolean more = false;
        boolean aborted = false;
        for (int field = 0, fields = in.enter(); field < fields; field++) {
            switch (field) {
                case DELIVERY_ID_FIELD -> deliveryId = in.uintOr(deliveryId);
                case SETTLED_FIELD -> settled |= in.isTrue();
                case MORE_FIELD -> more = in.isTrue();
                case ABORTED_FIELD -> aborted = in.isTrue();
                default -> in.skip();
            }
        }
        if (closed) {
            return;
        }
        if (aborted) {
            delivered();
            addCredit(1);
        } else if (more || earlierFrames != null) {
            append(frame, in.position(), end, more);
        } else {
            deliver(frame, in.position(), end);
        }
    }

    private void append(byte[] frame, int from, int to, boolean more) {
        ByteArrayOutputStream message = earlierFrames == null ? new ByteArrayOutputStream() : earlierFrames;
        message.write(frame, from, to - from);
        earlierFrames = message;
        if (message.size() > MAX_MESSAGE_SIZE) {
            throw new MalformedEventException("A message is over the limit of " + MAX_MESSAGE_SIZE + " bytes");
        }
        if (!more) {
            deliver(message.toByteArray(), 0, message.size());
        }
    }

    private void deliver(byte[] buffer, int from, int to) {
        if (!settled) {
            accept();
        }
        delivered();
        messages.accept(buffer, from, to);
    }

    private void delivered() {
        deliveryCount++;
        credit--;
        earlierFrames = null;
        settled = false;
    }

    /** We ask for settled transfers, but a peer that sends others must not be left to keep them for ever. */
    private void accept() {
        AmqpWriter disposition = new AmqpWriter(64).descriptor(Performative.DISPOSITION_CODE);
        int list = disposition.openList();
        disposition.value(true).uint(deliveryId).value(null).value(true).descriptor(Performative.ACCEPTED_CODE);
        disposition.close(disposition.openList(), 0);
        disposition.close(list, 5);
        send(disposition);
    }

    private void send(AmqpWriter performative) {
        if (!closed) {
            byte[] body = performative.toBytes();
            int size = Shortcut.FRAME_HEADER_SIZE + body.length;
            peer.accept(ByteBuffer.allocate(size)
                    .putInt(size)
                    .put((byte) 2)
                    .put((byte) 0)
                    .putShort((short) channel)
                    .put(body)
                    .array());
        }
    }
}
