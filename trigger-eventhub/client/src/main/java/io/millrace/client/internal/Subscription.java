package io.millrace.client.internal;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import java.util.List;

/** An open link to one partition. Use it on the client's loop only. */
public interface Subscription {
    /**
     * What to read.
     *
     * @param exclusive whether to read at owner level 0, as processors do, and so evict other readers in the group
     */
    record Request(String hub, String group, String partition, StartPosition start, boolean exclusive) {
        String address() {
            return "%s/ConsumerGroups/%s/Partitions/%s".formatted(hub, group, partition);
        }
    }

    /** Hears nothing more once the subscription is closed or has failed. */
    interface Listener {
        /** The hub has accepted the start position. */
        void opened();

        void received(List<WireEvent> events);

        void failed(HubException failure);
    }

    /** Allows the hub to send this many more events. */
    void request(int events);

    void close();
}
