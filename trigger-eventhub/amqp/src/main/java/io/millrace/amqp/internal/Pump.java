package io.millrace.amqp.internal;

import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBuf;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.NetSocketInternal;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.engine.Collector;
import org.apache.qpid.proton.engine.Connection;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Sasl;
import org.apache.qpid.proton.engine.Transport;

/** Moves bytes between a socket and proton-j's engine, and hands on the engine's events. It belongs to one loop. */
public final class Pump {
    private static final Duration TICK = Duration.ofSeconds(1);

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
            while (input.isReadable() && !closed && transport.capacity() > 0) {
                ByteBuffer tail = transport.tail();
                int limit = tail.limit();
                input.readBytes(tail.limit(tail.position() + Math.min(tail.remaining(), input.readableBytes())));
                tail.limit(limit);
                transport.process();
                dispatch();
            }
            flushSoon();
        });
        input.release();
    }

    private void flush() {
        flushPosted = false;
        dispatch();
        listener.turnEnded();
        for (int pending = transport.pending(); pending > 0 && !closed; pending = transport.pending()) {
            ByteBuffer head = transport.head();
            int length = head.remaining();
            socket.writeMessage(
                    socket.channelHandlerContext().alloc().directBuffer(length).writeBytes(head));
            transport.pop(length);
        }
        if (transport.pending() < 0 || transport.capacity() < 0) {
            close(
                    transport.getCondition() == null
                            ? "it was ended"
                            : String.valueOf(transport.getCondition().getDescription()));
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
