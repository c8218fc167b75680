package io.millrace.cli.internal.events;

import static java.util.Objects.requireNonNull;

import io.millrace.amqp.internal.EventLoop;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.client.internal.HubClient;
import io.millrace.client.internal.Subscription;
import io.millrace.common.internal.Backoff;
import io.millrace.source.internal.HubEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads all partitions of a hub without owning any, as fast as its one caller takes the events. */
public final class HubReader implements AutoCloseable {
    private static final int CREDIT = 200;
    private static final int MAX_FAILURES = 20;

    /** Where to begin: at the events of a time, or with those still to come if there is none. */
    public record From(Optional<Instant> time) {
        public static final From START = new From(Optional.of(Instant.EPOCH));
        static final From END = new From(Optional.empty());

        Optional<StartPosition> in(PartitionProperties kept, boolean follow) {
            if (time.isEmpty() || kept.isEmpty()) {
                StartPosition next = kept.isEmpty()
                        ? StartPosition.OLDEST
                        : StartPosition.afterSequenceNumber(kept.lastSequenceNumber());
                return follow
                        ? Optional.of(time.filter(Instant.now()::isBefore)
                                .map(StartPosition::fromTime)
                                .orElse(next))
                        : Optional.empty();
            }
            if (!follow && kept.lastEnqueuedTime().isBefore(time.get())) {
                return Optional.empty();
            }
            return Optional.of(equals(START) ? StartPosition.OLDEST : StartPosition.fromTime(time.get()));
        }
    }

    private final EventLoop loop;
    private final HubClient client;
    private final String hub;
    private final String group;

    /** What the loop has for the caller, who runs each in turn. */
    private final BlockingQueue<Supplier<List<HubEvent>>> inbox = new LinkedBlockingQueue<>();

    private final Set<PartitionReader> unfinished = new HashSet<>();

    /** Unless it is to {@code follow}, it stops at the events that the hub has now. */
    public HubReader(EventLoop loop, HubClient client, String hub, String group, From from, boolean follow) {
        this.loop = loop;
        this.client = client;
        this.hub = hub;
        this.group = group;
        for (String partition : client.hub(hub).join().partitions()) {
            PartitionProperties kept = client.partition(hub, partition).join();
            from.in(kept, follow)
                    .ifPresent(start -> unfinished.add(new PartitionReader(
                            partition, start, follow ? Long.MAX_VALUE : kept.lastSequenceNumber())));
        }
        unfinished.forEach(reader -> loop.execute(reader::open));
    }

    boolean finished() {
        return unfinished.isEmpty();
    }

    /** The next events of some partition, or none if the wait runs out. */
    public List<HubEvent> next(Duration wait) throws InterruptedException {
        Supplier<List<HubEvent>> next = inbox.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        return next == null ? List.of() : next.get();
    }

    @Override
    public void close() {
        unfinished.forEach(reader -> loop.execute(reader::close));
    }

    private final class PartitionReader implements Subscription.Listener {
        private final String partition;
        private final long last;
        private StartPosition start;
        private @Nullable Subscription link;
        private int failures;
        private boolean closed;

        PartitionReader(String partition, StartPosition start, long last) {
            this.partition = partition;
            this.start = start;
            this.last = last;
        }

        void open() {
            if (!closed) {
                link = client.subscribe(new Subscription.Request(hub, group, partition, start, false), this);
                link.request(CREDIT);
            }
        }

        void close() {
            closed = true;
            Optional.ofNullable(link).ifPresent(Subscription::close);
        }

        @Override
        public void opened() {
            failures = 0;
        }

        @Override
        public void received(List<WireEvent> events) {
            Subscription from = requireNonNull(link);
            start = StartPosition.afterSequenceNumber(events.getLast().sequenceNumber());
            boolean atEnd = events.getLast().sequenceNumber() >= last;
            if (atEnd) {
                close();
            }
            inbox.add(() -> {
                if (atEnd) {
                    unfinished.remove(this);
                }
                loop.execute(() -> from.request(events.size()));
                return events.stream()
                        .filter(event -> event.sequenceNumber() <= last)
                        .map(event -> new HubEvent(hub, partition, event))
                        .toList();
            });
        }

        @Override
        public void failed(HubException failure) {
            if (HubException.isRetryable(failure) && ++failures < MAX_FAILURES) {
                loop.schedule(Backoff.INFRASTRUCTURE.after(failures, ThreadLocalRandom.current()), this::open);
            } else {
                inbox.add(() -> {
                    throw failure;
                });
            }
        }
    }
}
