package io.millrace.amqp.internal;

import io.vertx.core.http.WebSocketBase;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.NetSocketInternal;
import java.nio.ByteBuffer;

/** The stream of bytes under a connection. It belongs to one loop. */
public interface Duct {
    /** What comes out of a duct. */
    interface Reader {
        /** The bytes are valid only until this returns. */
        void read(ByteBuffer bytes);

        void drained();

        void close(String reason);
    }

    int MAX_UNSENT_BYTES = 1 << 20;

    static Duct of(NetSocket socket) {
        return new TcpDuct((NetSocketInternal) socket);
    }

    static Duct of(WebSocketBase socket) {
        return new WebSocketDuct(socket);
    }

    void start(Reader reader);

    /** Copies the bytes, which go out at the next {@link #flush}. */
    void write(ByteBuffer bytes);

    void flush();

    boolean isFull();

    void close();
}
