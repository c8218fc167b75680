package io.millrace.amqp.internal;

import static java.util.Objects.requireNonNull;

import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Takes the transfers of chosen links off the wire before proton-j sees them, because its bookkeeping for a delivery
 * costs several times what the rest of an event's way does. Every other frame goes to proton-j unchanged.
 */
public final class Shortcut {
    static final int FRAME_HEADER_SIZE = 8;

    /** "AMQP", which stands where a frame's size would, and is followed by four bytes of version. */
    private static final int PROTOCOL_HEADER = 0x414D5150;

    private static final int INITIAL_DELIVERY_COUNT_FIELD = 9;

    private final Consumer<ByteBuffer> engine;
    private final Consumer<byte[]> peer;
    private final ByteBuffer input = ByteBuffer.allocate(2 * Wire.MAX_FRAME_SIZE);
    private final Map<String, DirectLink> awaitingAttach = new HashMap<>();

    /** Both by the channel that the peer sends on. */
    private final Map<Integer, List<?>> begins = new HashMap<>();

    private final IntObjectMap<DirectLink> links = new IntObjectHashMap<>();

    private boolean intercepted;

    Shortcut(Consumer<ByteBuffer> engine, Consumer<byte[]> peer) {
        this.engine = engine;
        this.peer = peer;
    }

    /**
     * Takes over the receiving link of this name, which proton-j is about to open. The link must be alone in its session,
     * and get its credit from the result only.
     */
    public DirectLink claim(String name, DirectLink.Messages messages) {
        DirectLink link = new DirectLink(peer, messages);
        awaitingAttach.put(name, link);
        return link;
    }

    /** Lets proton-j know if frames have passed it by, or it would take a busy peer for a silent one. */
    void reportActivity() {
        if (intercepted) {
            intercepted = false;
            engine.accept(ByteBuffer.allocate(FRAME_HEADER_SIZE)
                    .putInt(0, FRAME_HEADER_SIZE)
                    .put(4, (byte) 2));
        }
    }

    /** Takes the next bytes from the peer, however they are cut. */
    void read(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            int length = Math.min(bytes.remaining(), input.remaining());
            bytes.get(input.array(), input.position(), length);
            input.position(input.position() + length).flip();
            for (int size = nextSize(); size <= input.remaining(); size = nextSize()) {
                int start = input.position();
                if (intercept(start, start + size)) {
                    intercepted = true;
                } else {
                    engine.accept(input.slice(start, size));
                }
                input.position(start + size);
            }
            input.compact();
        }
    }

    private int nextSize() {
        int size = input.remaining() < FRAME_HEADER_SIZE ? PROTOCOL_HEADER : input.getInt(input.position());
        if (size == PROTOCOL_HEADER) {
            return FRAME_HEADER_SIZE;
        }
        if (size < FRAME_HEADER_SIZE || size > Wire.MAX_FRAME_SIZE) {
            throw new MalformedEventException(
                    "A frame is not AMQP, or is over the limit of " + Wire.MAX_FRAME_SIZE + " bytes");
        }
        return size;
    }

    private boolean intercept(int start, int end) {
        byte[] bytes = input.array();
        int body = start + 4 * Byte.toUnsignedInt(bytes[start + 4]);
        // Neither a heartbeat nor a protocol header has anything after its eight bytes, and SASL's frames are of type
        // 1.
        boolean isPerformative = body >= start + FRAME_HEADER_SIZE && body < end && bytes[start + 5] == 0;
        if (!isPerformative || (links.isEmpty() && awaitingAttach.isEmpty())) {
            return false;
        }
        int channel = input.getChar(start + 6);
        DirectLink link = links.get(channel);
        AmqpReader in = new AmqpReader(bytes, body, end);
        switch (in.performative()) {
            case TRANSFER -> {
                if (link != null) {
                    link.transfer(in, bytes, end);
                }
                return link != null;
            }
            case FLOW -> {
                return link != null;
            }
            case BEGIN -> begins.put(channel, fields(in));
            case ATTACH -> attached(channel, fields(in));
            case DETACH -> Optional.ofNullable(link).ifPresent(DirectLink::close);
            case END -> {
                Optional.ofNullable(links.remove(channel)).ifPresent(DirectLink::close);
                begins.remove(channel);
            }
            case OTHER -> {}
        }
        return false;
    }

    private void attached(int channel, List<?> attach) {
        DirectLink link = awaitingAttach.remove(String.valueOf(attach.getFirst()));
        if (link != null) {
            List<?> begin = requireNonNull(begins.get(channel));
            links.put(channel, link);
            link.attached(number(begin, 0), number(begin, 1), number(attach, INITIAL_DELIVERY_COUNT_FIELD));
        }
    }

    private static List<?> fields(AmqpReader in) {
        return in.value() instanceof List<?> fields ? fields : List.of();
    }

    private static int number(List<?> fields, int index) {
        return index < fields.size() && fields.get(index) instanceof Number number ? number.intValue() : 0;
    }
}
