package io.millrace.localhub.internal.kafka;

import io.millrace.amqp.internal.EventLoop;
import io.millrace.localhub.internal.model.Namespace;
import io.vertx.core.net.NetSocket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** What the endpoint's connections share. */
public final class KafkaEndpoint {
    static final int BROKER = 0;

    final Namespace namespace;
    final EventLoop loop;
    final String host;
    final Producers producers = new Producers();
    final Map<String, ConsumerGroup> groups = new HashMap<>();

    /** {@code host} is the name that clients are told to connect to. */
    public KafkaEndpoint(Namespace namespace, EventLoop loop, String host) {
        this.namespace = namespace;
        this.loop = loop;
        this.host = host;
        loop.execute(this::tick);
    }

    public void serve(NetSocket socket) {
        new KafkaPeer(this, socket).start();
    }

    private void tick() {
        groups.values().forEach(group -> group.expire(namespace.now()));
        groups.values().removeIf(ConsumerGroup::isEmpty);
        loop.schedule(Duration.ofMillis(250), this::tick);
    }
}
