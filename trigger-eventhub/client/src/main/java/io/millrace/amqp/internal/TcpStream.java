package io.millrace.amqp.internal;

import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.vertx.core.net.impl.NetSocketInternal;
import java.io.Reader;
import java.nio.ByteBuffer;

/** A socket, with or without TLS. */
record TcpStream(NetSocketInternal socket) implements ByteStream {
    private static final int READ_SIZE = 256 << 10;

    /** One arena of 4 MB chunks. Quarkus shrinks the default pool's to one read each, and every read then clears new memory. */
    private static final ByteBufAllocator BUFFERS = new PooledByteBufAllocator(true, 1, 1, 8192, 9, 0, 0, false);

    @Override
    public void start(Reader reader) {
        socket.setWriteQueueMaxSize(MAX_UNSENT_BYTES);
        socket.channelHandlerContext()
                .channel()
                .config()
                .setAllocator(BUFFERS)
                .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(READ_SIZE).maxMessagesPerRead(4));
        // Vert.x's public handler would copy every read into a new array first.
        socket.messageHandler(message -> {
            ByteBuf input = (ByteBuf) message;
            reader.read(input.nioBuffer());
            input.release();
        });
        socket.drainHandler(unused -> reader.drained());
        socket.exceptionHandler(failure -> reader.close(requireNonNullElse(failure.getMessage(), failure.toString())));
        socket.closeHandler(unused -> reader.close("the other side closed it"));
    }

    @Override
    public void write(ByteBuffer bytes) {
        ChannelHandlerContext channel = socket.channelHandlerContext();
        channel.write(channel.alloc().directBuffer(bytes.remaining()).writeBytes(bytes), channel.voidPromise());
    }

    @Override
    public void flush() {
        socket.channelHandlerContext().flush();
    }

    @Override
    public boolean isFull() {
        return socket.writeQueueFull();
    }

    @Override
    public void close() {
        socket.close();
    }
}
