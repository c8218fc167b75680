package io.millrace.scaler.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.client.internal.Subscription;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.records.Live;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Member.Duty;
import io.millrace.host.internal.records.Member.PartitionReport;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.host.internal.view.AppReader;
import io.millrace.scaler.internal.policy.Bounds;
import io.millrace.scaler.internal.targets.Leadership;
import io.millrace.scaler.internal.targets.Target;
import io.millrace.source.internal.HubLog;
import io.millrace.source.internal.Source;
import io.millrace.store.Entry;
import io.millrace.store.Store;
import io.millrace.store.internal.MemoryStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A hub and hosts that exist only as the records and figures that a scaler sees. Hosts start and balance at once. */
final class FakeApp implements Source, Target {
    static final Group GROUP = new Group("ns", "events", "$Default");

    Duration now = Duration.ZERO;
    final MemoryStore store = new MemoryStore(() -> Instant.EPOCH.plus(now));
    final AppRecords ledger = new AppRecords(store, "app");
    final long[] first;
    final long[] last;
    final long[] finished;
    final List<Integer> counts = new ArrayList<>();

    final Map<Integer, Subscription.Listener> watches = new HashMap<>();
    double capacity = 100;
    double downstreamLimit = Double.MAX_VALUE;
    String fault;
    HeadSummary head;
    String version;
    boolean rolledOut;
    boolean slow;
    boolean hubDown;
    int instances;
    int hubReads;
    volatile long queueLength;
    Scaler scaler;

    private final Map<String, Member.Work> hosts = new LinkedHashMap<>();
    private int started;

    FakeApp(int partitions) throws IOException {
        first = new long[partitions];
        last = LongStream.generate(() -> -1).limit(partitions).toArray();
        finished = last.clone();
        ledger.publish(PublishedFunction.of("app", "work", GROUP));
        restartScaler(store, Bounds.DEFAULTS);
    }

    void restartScaler(Store seen, Bounds bounds) {
        scaler = new Scaler(reader(seen), this, Leadership.ALWAYS, bounds, line -> {});
    }

    /** Any hub but ours has been deleted. */
    AppReader reader(Store seen) {
        return new AppReader(seen, this::trigger, Runnable::run, "");
    }

    private Optional<Trigger> trigger(PublishedFunction function) {
        return function.readsALog()
                ? Optional.of(new HubLog(
                        null, function.group().equals(GROUP) ? this : new Deleted(), function.group(), "", ""))
                : Optional.<Trigger>of(new Parcels())
                        .filter(unused -> function.trigger().kind().equals("queue"));
    }

    void runFor(int seconds) throws Exception {
        runFor(seconds, 0);
    }

    /** With this many events a second arriving in each partition. */
    void runFor(int seconds, int perSecond) throws Exception {
        for (int round = 0; round < seconds / 2; round++) {
            now = now.plus(Scaler.ROUND);
            Arrays.setAll(last, i -> last[i] + 2L * perSecond);
            work();
            scaler.round(now, Instant.EPOCH.plus(now));
            counts.add(instances);
        }
    }

    long backlog() {
        return scaler.snapshot().functions().getFirst().sample().backlog();
    }

    String reason() {
        return ledger().scaling().orElseThrow().value().reason();
    }

    Live ledger() {
        try {
            return ledger.live(Live.EMPTY);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void checkpoint(int partition, long number) throws IOException {
        finished[partition] = number;
        GroupRecords group = new GroupRecords(store, GROUP);
        group.putCheckpoint(
                "" + partition,
                Checkpoint.after(number, "0").withHead(head),
                group.checkpoint("" + partition).map(Stored::version).orElse(null));
    }

    private void work() throws IOException {
        List<String> ids = List.copyOf(hosts.keySet());
        for (int host = 0; host < ids.size(); host++) {
            double rate = fault != null ? 0 : Math.min(capacity, downstreamLimit / ids.size());
            long left = Math.round(2 * rate);
            List<PartitionReport> reports = new ArrayList<>();
            for (int partition = host; partition < last.length; partition += ids.size()) {
                long done = Math.clamp(last[partition] - finished[partition], 0, left);
                left -= done;
                checkpoint(partition, finished[partition] + done);
                reports.add(new PartitionReport(
                        "work",
                        "" + partition,
                        finished[partition],
                        last[partition],
                        null,
                        null,
                        fault,
                        0,
                        slow,
                        null));
            }
            long done = Math.round(2 * rate) - left;
            Member.Work old = hosts.get(ids.get(host));
            Member.Work work = new Member.Work(
                    now.toMillis(),
                    0,
                    old.events() + done,
                    old.busyMillis() + (left == 0 ? 2000 : Math.round(1000 * done / capacity)),
                    0);
            hosts.put(ids.get(host), work);
            Member member = new Member(
                    ids.get(host),
                    Member.Role.WORKING,
                    0,
                    null,
                    List.of(Duty.of("work", GROUP, List.of(), work)),
                    reports,
                    List.of());
            ledger.join(member);
            ledger.heartbeat(member);
            ledger.writeFurtherPages(member);
        }
    }

    @Override
    public State state() {
        return new State(OptionalInt.of(instances), Optional.ofNullable(version), rolledOut);
    }

    @Override
    public void scaleTo(int wanted) throws IOException {
        instances = wanted;
        while (hosts.size() < wanted) {
            hosts.put("millrace-" + ++started, Member.Work.NONE);
        }
        for (String surplus : hosts.keySet().stream().skip(wanted).toList()) {
            hosts.remove(surplus);
            ledger.removeMember(surplus, Entry.ANY_VERSION);
        }
    }

    @Override
    public CompletableFuture<HubProperties> describe() {
        return read(new HubProperties(
                Instant.EPOCH,
                IntStream.range(0, last.length).mapToObj(Integer::toString).toList()));
    }

    @Override
    public CompletableFuture<PartitionProperties> describe(String id) {
        return read(
                new PartitionProperties(first[Integer.parseInt(id)], last[Integer.parseInt(id)], "", Instant.EPOCH));
    }

    private <T> CompletableFuture<T> read(T answer) {
        hubReads++;
        return hubDown
                ? failedFuture(new HubException(HubException.Kind.TRANSIENT, "Cannot connect to the hub."))
                : completedFuture(answer);
    }

    @Override
    public Subscription open(String partition, StartPosition start, Subscription.Listener listener) {
        watches.put(Integer.valueOf(partition), listener);
        return new Subscription() {
            @Override
            public void request(int events) {}

            @Override
            public void close() {
                watches.remove(Integer.valueOf(partition));
            }
        };
    }

    private static final class Deleted implements Source {
        @Override
        public CompletableFuture<HubProperties> describe() {
            return failedFuture(new HubException(HubException.Kind.NOT_FOUND, "There is no such hub."));
        }

        @Override
        public CompletableFuture<PartitionProperties> describe(String partition) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Subscription open(String partition, StartPosition start, Subscription.Listener listener) {
            throw new UnsupportedOperationException();
        }
    }

    private final class Parcels implements LeasedMessages {
        @Override
        public long length() {
            return queueLength;
        }

        @Override
        public long givenUp() {
            return 0;
        }

        @Override
        public Group group() {
            throw new UnsupportedOperationException();
        }

        @Override
        public String connection() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Pace pace() {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<Message> receive(int most) {
            throw new UnsupportedOperationException();
        }
    }
}
