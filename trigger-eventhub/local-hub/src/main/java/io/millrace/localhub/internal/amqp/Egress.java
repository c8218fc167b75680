package io.millrace.localhub.internal.amqp;

import static java.util.Objects.requireNonNullElse;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.Pump;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.Transfers;
import io.millrace.amqp.internal.Wire;
import io.millrace.localhub.internal.auth.Address;
import io.millrace.localhub.internal.log.EventLog;
import io.millrace.localhub.internal.model.Hub;
import io.millrace.localhub.internal.model.Namespace;
import io.millrace.localhub.internal.model.Partition;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.qpid.proton.amqp.DescribedType;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.engine.Sender;
import org.jspecify.annotations.Nullable;

/** A link on which a client reads a partition. */
final class Egress implements Attachment, Partition.Reader {
    /** How much one link sends before the others have their turn. */
    private static final int BYTES_PER_TURN = 1 << 20;

    private static final int EVENTS_PER_ENCODING = 64;

    private final Sender link;
    private final Partition partition;
    private final String group;
    private final Runnable access;
    private final Namespace namespace;
    private final Pump pump;
    private final Map<Symbol, Object> properties;
    private final boolean wantsMetrics;
    private final EventLog.Cursor cursor;
    private long sent;
    private @Nullable HubException eviction;

    private final Hub hub;
    private final EventLoop loop;
    private boolean slowed;

    /** The address is {@code HUB/consumergroups/GROUP/partitions/ID}. */
    Egress(Sender link, Hub hub, Address address, Runnable access, Namespace namespace, Pump pump, EventLoop loop) {
        this.link = link;
        this.hub = hub;
        this.loop = loop;
        this.partition = hub.partition(address.part(4));
        this.group = address.part(2);
        this.access = access;
        this.namespace = namespace;
        this.pump = pump;
        this.properties = requireNonNullElse(link.getRemoteProperties(), Map.of());
        Symbol[] desired = link.getRemoteDesiredCapabilities();
        this.wantsMetrics = desired != null && List.of(desired).contains(Wire.RUNTIME_METRICS);
        this.cursor = partition.attach(this, start((Source) link.getRemoteSource()));
        // Whatever was asked for: the Go client regains credit only for transfers that arrive settled.
        link.setSenderSettleMode(SenderSettleMode.SETTLED);
    }

    @Override
    public void work() {
        if (eviction != null) {
            throw eviction;
        }
        access.run();
        if (link.getCredit() <= 0
                || pump.socketFull()
                || link.getSession().getOutgoingBytes() > BYTES_PER_TURN
                || waitsForThroughput()) {
            return;
        }
        byte[] metrics =
                wantsMetrics ? EventEncoder.runtimeMetrics(partition.log().properties(), namespace.now()) : new byte[0];
        for (int bytes = 0; link.getCredit() > 0 && bytes < BYTES_PER_TURN; ) {
            byte[] event = cursor.next();
            if (event == null) {
                link.drained();
                return;
            }
            byte[] message = wantsMetrics
                    ? ByteBuffer.allocate(metrics.length + event.length)
                            .put(metrics)
                            .put(event)
                            .array()
                    : event;
            Transfers.send(link, sent++, 0, message).settle();
            bytes += message.length;
            if (!namespace.delivered(hub, event.length)) {
                break;
            }
            if (sent % EVENTS_PER_ENCODING == 0) {
                pump.encodeQueued();
            }
        }
        pump.flushSoon();
    }

    @Override
    public void detached() {
        partition.detach(this);
        cursor.close();
    }

    @Override
    public String group() {
        return group;
    }

    @Override
    public String name() {
        return String.valueOf(properties.getOrDefault(Wire.RECEIVER_NAME, "nil"));
    }

    @Override
    public OptionalLong epoch() {
        return properties.get(Wire.EPOCH) instanceof Number epoch
                ? OptionalLong.of(epoch.longValue())
                : OptionalLong.empty();
    }

    @Override
    public void eventsArrived() {
        pump.flushSoon();
    }

    @Override
    public void evicted(HubException reason) {
        eviction = reason;
        pump.flushSoon();
    }

    private boolean waitsForThroughput() {
        Duration wait = slowed ? Duration.ZERO : namespace.throughput().egressWait();
        if (!wait.isZero()) {
            slowed = true;
            // Links that wake at different times share what there is, where the first in line would take it all.
            loop.schedule(wait.plusMillis(ThreadLocalRandom.current().nextInt(50)), () -> {
                slowed = false;
                pump.flushSoon();
            });
        }
        return slowed;
    }

    private static StartPosition start(Source source) {
        Object filter = source.getFilter() == null ? null : source.getFilter().get(Wire.SELECTOR);
        if (filter == null) {
            return StartPosition.OLDEST;
        }
        return StartPosition.parse(
                        String.valueOf(filter instanceof DescribedType described ? described.getDescribed() : filter))
                .orElseThrow(() -> new HubException(
                        Kind.NOT_ALLOWED, "The filter is not a start position by offset, sequence number or time."));
    }
}
