package io.millrace.localhub.internal;

import io.vertx.core.net.KeyCertOptions;
import java.net.InetAddress;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Where a local hub listens. A port of 0 takes a free one.
 *
 * @param address the IP address to bind
 * @param host the name that clients know it by
 * @param kafkaPort empty for no Kafka endpoint
 * @param tls for every port
 */
public record Listeners(
        String address, String host, int port, int httpPort, OptionalInt kafkaPort, Optional<KeyCertOptions> tls) {
    public static final Listeners DEFAULTS =
            new Listeners("127.0.0.1", "localhost", 0, 0, OptionalInt.empty(), Optional.empty());

    public Listeners withPorts(int amqp, int http, OptionalInt kafka) {
        return new Listeners(address, host, amqp, http, kafka, tls);
    }

    public Listeners withTls(KeyCertOptions keys) {
        return new Listeners(address, host, port, httpPort, kafkaPort, Optional.of(keys));
    }

    boolean isLoopback() {
        InetAddress parsed = io.netty.util.NetUtil.createInetAddressFromIpAddressString(address);
        if (parsed == null) {
            throw new IllegalArgumentException("The address must be an IP address, such as 127.0.0.1 or 0.0.0.0.");
        }
        return parsed.isLoopbackAddress();
    }
}
