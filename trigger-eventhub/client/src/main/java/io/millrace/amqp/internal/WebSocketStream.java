package io.millrace.amqp.internal;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A WebSocket. AMQP's frames and its own have nothing to do with each other. */
final class WebSocketStream implements ByteStream {
    private final WebSocketBase socket;
    private final ByteBuffer unsent = ByteBuffer.allocate(Wire.MAX_FRAME_SIZE / 2);

    WebSocketStream(WebSocketBase socket) {
        this.socket = socket;
    }

    @Override
    public void start(Reader reader) {
        socket.setWriteQueueMaxSize(MAX_UNSENT_BYTES);
        socket.frameHandler(frame -> {
            if (frame.isBinary() || frame.isContinuation()) {
                reader.read(ByteBuffer.wrap(frame.binaryData().getBytes()));
            }
        });
        // Without a handler, Vert.x would queue a copy of each frame for one.
        socket.handler(copy -> {});
        socket.drainHandler(unused -> reader.drained());
        socket.exceptionHandler(failure -> reader.close(requireNonNullElse(failure.getMessage(), failure.toString())));
        socket.closeHandler(unused -> reader.close("the other side closed it"));
    }

    @Override
    public void write(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            int length = Math.min(bytes.remaining(), unsent.remaining());
            bytes.get(unsent.array(), unsent.position(), length);
            if (!unsent.position(unsent.position() + length).hasRemaining()) {
                flush();
            }
        }
    }

    @Override
    public void flush() {
        if (unsent.position() > 0 && !socket.isClosed()) {
            socket.writeFinalBinaryFrame(Buffer.buffer(Arrays.copyOf(unsent.array(), unsent.position())));
        }
        unsent.clear();
    }

    @Override
    public boolean isFull() {
        return socket.isClosed() || socket.writeQueueFull();
    }

    @Override
    public void close() {
        socket.close();
    }
}
