package io.millrace.localhub.internal.model;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.localhub.internal.log.EventLog;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A hub: its partitions, and the choice among them. */
public final class Hub {
    /** The Standard tier's limit on one event or batch. */
    public static final int MAX_MESSAGE_SIZE = 1 << 20;

    private final String name;
    private final Instant createdAt;
    private final List<Partition> partitions;
    private int nextInTurn;

    public Hub(String name, Instant createdAt, List<? extends EventLog> logs) {
        this.name = name;
        this.createdAt = createdAt;
        this.partitions = logs.stream().map(Partition::new).toList();
    }

    public static HubException tooLarge(long size) {
        return new HubException(
                Kind.TOO_LARGE,
                "The message of %d bytes is over the limit of %d bytes.".formatted(size, MAX_MESSAGE_SIZE));
    }

    public String name() {
        return name;
    }

    public HubProperties properties() {
        return new HubProperties(
                createdAt,
                IntStream.range(0, partitions.size())
                        .mapToObj(Integer::toString)
                        .toList());
    }

    public List<Partition> partitions() {
        return partitions;
    }

    public Partition partition(String id) {
        if (!id.matches("0|[1-9]\\d{0,3}") || Integer.parseInt(id) >= partitions.size()) {
            throw new HubException(
                    Kind.NO_SUCH_PARTITION,
                    "The hub '%s' has partitions 0 to %d only.".formatted(name, partitions.size() - 1));
        }
        return partitions.get(Integer.parseInt(id));
    }

    /** The partition for a send that names none: by key, or else each in turn. */
    public Partition route(@Nullable String key) {
        if (key != null) {
            return partitions.get(KeyHash.partition(key, partitions.size()));
        }
        nextInTurn %= partitions.size();
        return partitions.get(nextInTurn++);
    }
}
