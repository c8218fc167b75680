package io.millrace.amqp.internal;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.codec.DroppingWritableBuffer;
import org.apache.qpid.proton.codec.ReadableBuffer;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.apache.qpid.proton.message.Message;
import org.jspecify.annotations.Nullable;

/** Puts messages on proton-j's links and takes them off, copying as little as it allows. */
public final class Transfers {
    private Transfers() {}

    /** The tag must differ from those of the link's other unsettled deliveries. */
    public static Delivery send(Sender link, long tag, int format, byte[] message) {
        Delivery delivery =
                link.delivery(ByteBuffer.allocate(Long.BYTES).putLong(tag).array());
        delivery.setMessageFormat(format);
        link.sendNoCopy(ReadableBuffer.ByteBufferReader.wrap(message));
        link.advance();
        return delivery;
    }

    /** The link's next delivery, if all of it has arrived. */
    public static @Nullable Delivery nextComplete(Receiver link) {
        Delivery delivery = link.current();
        while (delivery != null && delivery.isAborted()) {
            delivery.settle();
            delivery = link.current();
        }
        return delivery == null || delivery.isPartial() ? null : delivery;
    }

    /** Takes the bytes of {@link #nextComplete}, and moves on to the delivery after it. */
    public static byte[] take(Receiver link) {
        ReadableBuffer content = link.recv();
        link.advance();
        if (content.hasArray() && content.arrayOffset() == 0 && content.remaining() == content.array().length) {
            return content.array();
        }
        byte[] bytes = new byte[content.remaining()];
        content.get(bytes);
        return bytes;
    }

    public static byte[] encode(Message message) {
        // proton-j asks for a little more room than it goes on to use.
        byte[] bytes = new byte[message.encode(new DroppingWritableBuffer()) + 64];
        return Arrays.copyOf(bytes, message.encode(bytes, 0, bytes.length));
    }

    public static Message decode(byte[] bytes) {
        Message message = Proton.message();
        message.decode(bytes, 0, bytes.length);
        return message;
    }

    public static Map<String, Object> properties(Message message) {
        return message.getApplicationProperties() == null
                ? Map.of()
                : message.getApplicationProperties().getValue();
    }
}
