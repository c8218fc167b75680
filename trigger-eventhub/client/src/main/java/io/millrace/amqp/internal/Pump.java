package io.millrace.amqp.internal;

import io.millrace.common.internal.Bugs;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.ProtonException;
import org.apache.qpid.proton.engine.Collector;
import org.apache.qpid.proton.engine.Connection;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Sasl;
import org.apache.qpid.proton.engine.Transport;

/** Moves bytes between a socket and proton-j's engine, and hands on the engine's events. It belongs to one loop. */
public final class Pump implements ByteStream.Reader {
    private static final Duration TICK = Duration.ofSeconds(1);

    public interface Listener {
        void on(Event event);

        /** All that was read in this turn of the loop has been handed on, or the socket has room again. */
        void turnEnded();

        /** Called once, and last. */
        void closed(String reason);
    }

    private final EventLoop loop;
    private final ByteStream stream;
    private final Listener listener;
    private final Transport transport = Proton.transport();
    private final Connection connection = Proton.connection();
    private final Collector collector = Proton.collector();
    private final Shortcut shortcut = new Shortcut(this::toEngine, this::toPeer);

    private boolean flushPosted;
    private boolean closed;

    /** The peer counts as gone once it has sent nothing for {@code idleTimeout}. */
    public Pump(
            EventLoop loop, ByteStream stream, Duration idleTimeout, Consumer<Sasl> authentication, Listener listener) {
        this.loop = loop;
        this.stream = stream;
        this.listener = listener;
        transport.setMaxFrameSize(Wire.MAX_FRAME_SIZE);
        transport.setOutboundFrameSizeLimit(Wire.MAX_FRAME_SIZE);
        transport.setIdleTimeout((int) idleTimeout.toMillis());

        transport.setEmitFlowEventOnSend(false);
        authentication.accept(transport.sasl());
        connection.collect(collector);
        transport.bind(connection);

        stream.start(this);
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
            stream.write(head);
            transport.pop(length);
        }
    }

    public boolean socketFull() {
        return stream.isFull();
    }

    /** Writes what the engine has to say, once for everything done in this turn of the loop. */
    public void flushSoon() {
        if (!flushPosted) {
            flushPosted = true;
            loop.execute(() -> guarded(this::flush));
        }
    }

    @Override
    public void close(String reason) {
        if (!closed) {
            closed = true;
            stream.close();
            listener.closed(reason);
        }
    }

    @Override
    public void read(ByteBuffer bytes) {
        guarded(() -> {
            shortcut.read(bytes);
            flushSoon();
        });
    }

    @Override
    public void drained() {
        flushSoon();
    }

    private void toEngine(ByteBuffer frame) {
        if (!closed) {
            feed(transport, frame);
            dispatch();
        }
    }

    private void toPeer(byte[] frame) {
        stream.write(ByteBuffer.wrap(frame));
        flushSoon();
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
        stream.flush();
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
        } catch (MalformedEventException | ProtonException | StackOverflowError failure) {
            close("of a protocol error: " + failure.getClass().getSimpleName());
        } catch (RuntimeException | Error failure) {
            // proton-j throws all kinds of things at bad frames, but what comes from our own code is a bug.
            if (Stream.of(failure.getStackTrace())
                            .map(StackTraceElement::getClassName)
                            .filter(name -> !name.startsWith("java"))
                            .findFirst()
                            .filter(name -> name.startsWith("org.apache.qpid."))
                            .isEmpty()
                    || failure instanceof Error) {
                Bugs.report(failure);
            }
            close("of an error: " + failure.getClass().getSimpleName());
        }
    }
}
