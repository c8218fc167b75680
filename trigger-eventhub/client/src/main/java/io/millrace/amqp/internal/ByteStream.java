package io.millrace.amqp.internal;

import io.vertx.core.http.WebSocketBase;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.NetSocketInternal;
import java.nio.ByteBuffer;

/** The stream of bytes under a connection. It belongs to one loop. */
public interface ByteStream {
    /** What comes out of it. */
    interface Reader {
        /** The bytes are valid only until this returns. */
        void read(ByteBuffer bytes);

        void drained();

        void close(String reason);
    }

    int MAX_UNSENT_BYTES = 1 << 20;

    static ByteStream of(NetSocket socket) {
        return new TcpStream((NetSocketInternal) socket);
    }

    static ByteStream of(WebSocketBase socket) {
        return new WebSocketStream(socket);
    }

    void start(Reader reader);

    /** Copies the bytes, which go out at the next {@link #flush}. */
    void write(ByteBuffer bytes);

    void flush();

    boolean isFull();

    void close();
}
