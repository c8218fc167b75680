package io.millrace.localhub.internal.model;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubException.Kind;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.KeyHash;
import io.millrace.localhub.internal.log.EventLog;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A hub: its partitions, and the choice among them. */
public final class Hub {
    /** The Standard tier's limit on one event or batch. */
    public static final int MAX_MESSAGE_SIZE = 1 << 20;

    private final String name;
    private final Instant createdAt;
    private final List<Partition> partitions;
    private final Path folder;
    private final Set<String> groups = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Traffic traffic = new Traffic();
    private int nextInTurn;

    /**
     * @param folder for what belongs to the hub beside its events, and goes when it does
     * @param groups its consumer groups beside {@code $Default}; with none, any name will do
     */
    public Hub(String name, Instant createdAt, List<? extends EventLog> logs, Path folder, List<String> groups) {
        this.name = name;
        this.folder = folder;
        this.groups.addAll(groups);
        this.createdAt = createdAt;
        this.partitions = logs.stream().map(Partition::new).toList();
    }

    public static HubException tooLarge(long size, int limit) {
        return new HubException(
                Kind.TOO_LARGE, "The message of %d bytes is over the limit of %d bytes.".formatted(size, limit));
    }

    public String name() {
        return name;
    }

    public Path folder() {
        return folder;
    }

    public Traffic traffic() {
        return traffic;
    }

    public boolean hasGroup(String group) {
        return groups.isEmpty() || groups.contains(group) || group.equalsIgnoreCase("$Default");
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
