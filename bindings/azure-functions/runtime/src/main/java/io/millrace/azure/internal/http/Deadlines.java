package io.millrace.azure.internal.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Ends a connection that is slow with a request's headers, or idle for long. Vert.x tells of a request only once it has them all. */
final class Deadlines extends ChannelInboundHandlerAdapter {
    /** Longer than load balancers keep a connection, so that they close it first. */
    private static final Duration IDLE = Duration.ofMinutes(5);

    private static final byte[] TOO_SLOW =
            "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Length: 0\r\n\r\n".getBytes(US_ASCII);

    private final Duration forHeaders;
    private @Nullable ChannelHandlerContext context;
    private @Nullable Future<?> timer;
    private int requests;
    private boolean inHeaders;

    Deadlines(Duration forHeaders) {
        this.forHeaders = forHeaders;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
        after(IDLE, added::close);
    }

    @Override
    public void channelRead(ChannelHandlerContext from, Object bytes) {
        if (requests == 0 && !inHeaders) {
            inHeaders = true;
            after(
                    forHeaders,
                    () -> from.writeAndFlush(Unpooled.wrappedBuffer(TOO_SLOW))
                            .addListener(ChannelFutureListener.CLOSE));
        }
        from.fireChannelRead(bytes);
    }

    @Override
    public void channelInactive(ChannelHandlerContext closed) {
        cancel();
        closed.fireChannelInactive();
    }

    void requestBegan() {
        requests++;
        inHeaders = false;
        cancel();
    }

    void requestEnded() {
        if (--requests == 0 && requireNonNull(context).channel().isActive()) {
            after(IDLE, context::close);
        }
    }

    private void after(Duration time, Runnable action) {
        cancel();
        timer = requireNonNull(context).executor().schedule(action, time.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void cancel() {
        Optional.ofNullable(timer).ifPresent(planned -> planned.cancel(false));
    }
}
