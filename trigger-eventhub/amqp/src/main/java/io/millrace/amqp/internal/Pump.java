package io.millrace.amqp.internal;

import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.NetSocketInternal;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.engine.Collector;
import org.apache.qpid.proton.engine.Connection;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Sasl;
import org.apache.qpid.proton.engine.Transport;

/** Moves bytes between a socket and proton-j's engine, and hands on the engine's events. It belongs to one loop. */
public final class Pump {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final int MAX_UNSENT_BYTES = 1 << 20;
    private static final int READ_SIZE = 256 << 10;

    /** One arena of 4 MB chunks. Quarkus shrinks the default pool's to one read each, and every read then clears new memory. */
    private static final ByteBufAllocator BUFFERS = new PooledByteBufAllocator(true, 1, 1, 8192, 9, 0, 0, false);

    public interface Listener {
        void on(Event event);

        /** All that was read in this turn of the loop has been handed on, or the socket has room again. */
        void turnEnded();

        /** Called once, and last. */
        void closed(String reason);
    }

    private final EventLoop loop;
    private final NetSocketInternal socket;
    private final Listener listener;
    private final Transport transport = Proton.transport();
    private final Connection connection = Proton.connection();
    private final Collector collector = Proton.collector();
    private final Shortcut shortcut = new Shortcut(this::toEngine, this::toPeer);

    private boolean flushPosted;
    private boolean closed;

    /** The peer counts as gone once it has sent nothing for {@code idleTimeout}. */
    public Pump(
            EventLoop loop, NetSocket socket, Duration idleTimeout, Consumer<Sasl> authentication, Listener listener) {
        this.loop = loop;
        this.socket = (NetSocketInternal) socket;
        this.listener = listener;
        transport.setMaxFrameSize(Wire.MAX_FRAME_SIZE);
        transport.setOutboundFrameSizeLimit(Wire.MAX_FRAME_SIZE);
        transport.setIdleTimeout((int) idleTimeout.toMillis());
        socket.setWriteQueueMaxSize(MAX_UNSENT_BYTES);
        this.socket
                .channelHandlerContext()
                .channel()
                .config()
                .setAllocator(BUFFERS)
                .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(READ_SIZE).maxMessagesPerRead(4));
        transport.setEmitFlowEventOnSend(false);
        authentication.accept(transport.sasl());
        connection.collect(collector);
        transport.bind(connection);

        // Vert.x's public handler would copy every read into a new array first.
        this.socket.messageHandler(message -> read((ByteBuf) message));
        socket.drainHandler(unused -> flushSoon());
        socket.exceptionHandler(failure -> close(requireNonNullElse(failure.getMessage(), failure.toString())));
        socket.closeHandler(unused -> close("the other side closed it"));
        loop.schedule(TICK, this::tick);
    }

    public Connection connection() {
        return connection;
    }

    public Shortcut shortcut() {
        return shortcut;
    }

    /**
     * Turns what the engine has to say into bytes, which go out at the next flush. Call it between deliveries when sending
     * many: proton-j walks all that are queued for each frame's worth of output.
     */
    public void encodeQueued() {
        for (int pending = transport.pending(); pending > 0 && !closed; pending = transport.pending()) {
            ByteBuffer head = transport.head();
            int length = head.remaining();
            write(head);
            transport.pop(length);
        }
    }

    public boolean socketFull() {
        return socket.writeQueueFull();
    }

    /** Writes what the engine has to say, once for everything done in this turn of the loop. */
    public void flushSoon() {
        if (!flushPosted) {
            flushPosted = true;
            loop.execute(() -> guarded(this::flush));
        }
    }

    public void close(String reason) {
        if (!closed) {
            closed = true;
            socket.close();
            listener.closed(reason);
        }
    }

    private void read(ByteBuf input) {
        guarded(() -> {
            shortcut.read(input.nioBuffer());
            flushSoon();
        });
        input.release();
    }

    private void toEngine(ByteBuffer frame) {
        if (!closed) {
            feed(transport, frame);
            dispatch();
        }
    }

    private void toPeer(byte[] frame) {
        write(ByteBuffer.wrap(frame));
        flushSoon();
    }

    private void write(ByteBuffer bytes) {
        ChannelHandlerContext channel = socket.channelHandlerContext();
        channel.write(channel.alloc().directBuffer(bytes.remaining()).writeBytes(bytes), channel.voidPromise());
    }

    static void feed(Transport transport, ByteBuffer bytes) {
        while (bytes.hasRemaining() && transport.capacity() > 0) {
            int length = Math.min(transport.capacity(), bytes.remaining());
            transport.tail().put(bytes.slice(bytes.position(), length));
            bytes.position(bytes.position() + length);
            transport.process();
        }
    }

    private void flush() {
        flushPosted = false;
        dispatch();
        listener.turnEnded();
        encodeQueued();
        socket.channelHandlerContext().flush();
        if (transport.pending() < 0 || transport.capacity() < 0) {
            // Once the idle timeout has passed, proton-j puts that on the connection.
            close(Stream.of(connection.getCondition(), transport.getCondition())
                    .flatMap(condition ->
                            condition == null ? Stream.empty() : Stream.ofNullable(condition.getDescription()))
                    .findFirst()
                    .map(description -> "of this: " + description)
                    .orElse("it was ended"));
        }
    }

    private void dispatch() {
        for (Event event = collector.peek(); event != null && !closed; event = collector.peek()) {
            listener.on(event);
            collector.pop();
        }
    }

    private void tick() {
        guarded(() -> {
            shortcut.reportActivity();
            transport.tick(TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
            flushSoon();
            loop.schedule(TICK, this::tick);
        });
    }

    /** Whatever a peer sends costs at most its own connection. proton-j recurses on nested values without a limit. */
    private void guarded(Runnable step) {
        try {
            if (!closed) {
                step.run();
            }
        } catch (RuntimeException | StackOverflowError failure) {
            System.getLogger("io.millrace.amqp").log(Level.DEBUG, "Closing a connection", failure);
            close("of a protocol error: " + failure.getClass().getSimpleName());
        }
    }
}
