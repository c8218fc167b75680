package io.millrace.host.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.common.internal.Loop;
import io.millrace.common.internal.Problem;
import io.millrace.common.internal.ThreadLoop;
import io.millrace.engine.internal.Engine;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.engine.internal.call.Handler;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.engine.internal.call.PlainEvent;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.Timings;
import io.millrace.host.internal.function.HostedFunction;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Live;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.LeasedMessages;
import io.millrace.host.internal.trigger.LogReader;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Place;
import io.millrace.host.internal.trigger.Requests;
import io.millrace.host.internal.trigger.Trigger;
import io.millrace.spi.Sink;
import io.millrace.store.internal.MemoryStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A trigger of each shape runs on the host, which has no module of Event Hubs on its class path. */
class AnyTriggerTest {
    private static final Group GROUP = new Group("test", "things", "all");

    private final Loop loop = new ThreadLoop("test");
    private final MemoryStore store = new MemoryStore(InstantSource.system());
    private final List<String> handled = new CopyOnWriteArrayList<>();
    private Host host;

    @AfterEach
    void stop() {
        host.stop().join();
    }

    @Test
    void aPartitionedLogIsReadInOrderAndCheckpointed() {
        start(new ListLog(List.of("a", "b", "c")));

        await().until(() -> new GroupRecords(store, GROUP)
                .checkpoint("0")
                .filter(stored -> stored.value().sequenceNumber() == 2)
                .isPresent());

        assertThat(handled).containsExactly("a", "b", "c");
    }

    @Test
    void leasedMessagesAreCompletedOrFailed() {
        ListQueue queue =
                new ListQueue(new ConcurrentLinkedQueue<>(List.of("a", "bad", "c")), new CopyOnWriteArrayList<>());
        start(queue);

        await().until(() -> queue.outcomes().size() == 3);

        assertThat(queue.outcomes()).containsExactlyInAnyOrder("a completed", "bad failed", "c completed");
    }

    @Test
    void aMessageWhoseOutputCannotBeWrittenIsReportedAsInHandAndAsAProblem() {
        start(new ListQueue(new ConcurrentLinkedQueue<>(List.of("stuck")), new CopyOnWriteArrayList<>()));

        await().until(() -> new AppRecords(store, "app")
                .live(Live.EMPTY).members().values().stream()
                        .map(Stored::value)
                        .anyMatch(member -> member.problems().toString().contains("work: ")
                                && member.duties().getFirst().inHand() == 1));
    }

    @Test
    void aRequestGetsItsReplyOrItsFailure() {
        Line line = new Line(new CompletableFuture<>());
        start(line);
        Requests.Caller caller = line.caller().join();

        assertThat(caller.call(event("a")).join()).contains("A");
        assertThatThrownBy(() -> caller.call(event("bad")).join()).hasRootCauseMessage("It is bad");
    }

    private void start(Trigger trigger) {
        Handler handler = call -> {
            String text = new String(call.events().getFirst().body(), UTF_8);
            if (text.equals("bad")) {
                throw new IllegalArgumentException("It is bad");
            }
            if (text.equals("stuck")) {
                call.emit(new BrokenSink(), text);
            }
            handled.add(text);
            call.reply(text.toUpperCase(Locale.ROOT));
            return completedFuture(true);
        };
        host = new Host(
                Environment.real(loop, store, Thread::startVirtualThread, Timings.QUICK),
                Engine.create(loop, 4 << 20, 4 << 20, new SplittableRandom(1)),
                new HostOptions("app", "1", "test", Duration.ofSeconds(5)),
                List.of(HostedFunction.plain(FunctionPolicy.plain("work"), trigger, handler)));
        host.start();
    }

    private static PlainEvent event(String text) {
        return PlainEvent.of(text, text.getBytes(UTF_8), Instant.EPOCH, Map.of());
    }

    private record Line(CompletableFuture<Requests.Caller> caller) implements Requests {
        @Override
        public Group group() {
            return GROUP;
        }

        @Override
        public boolean isExclusive() {
            return false;
        }

        @Override
        public void start(Caller given) {
            caller.complete(given);
        }

        @Override
        public CompletableFuture<?> stop() {
            return completedFuture(true);
        }
    }

    private record ListQueue(Queue<String> waiting, List<String> outcomes) implements LeasedMessages {
        @Override
        public Group group() {
            return GROUP;
        }

        @Override
        public Pace pace() {
            return new Pace(2, 0, Duration.ofMillis(50), Duration.ofMinutes(1));
        }

        @Override
        public long length() {
            return waiting.size();
        }

        @Override
        public long givenUp() {
            return 0;
        }

        @Override
        public List<LeasedMessages.Message> receive(int most) {
            return Stream.generate(waiting::poll)
                    .limit(most)
                    .filter(Objects::nonNull)
                    .<LeasedMessages.Message>map(text -> new LeasedMessages.Message() {
                        @Override
                        public Incoming event() {
                            return AnyTriggerTest.event(text);
                        }

                        @Override
                        public void renew() {}

                        @Override
                        public void complete() {
                            outcomes.add(text + " completed");
                        }

                        @Override
                        public void fail(Throwable cause) {
                            outcomes.add(text + " failed");
                        }

                        @Override
                        public void giveBack() {
                            waiting.add(text);
                        }
                    })
                    .toList();
        }
    }

    private record ListLog(List<String> texts) implements PartitionedLog {
        @Override
        public Group group() {
            return GROUP;
        }

        @Override
        public boolean isGone(Throwable failure) {
            return false;
        }

        @Override
        public boolean isTaken(Throwable failure) {
            return false;
        }

        @Override
        public int readsPerSecond() {
            return 10;
        }

        @Override
        public CompletableFuture<Layout> layout() {
            return completedFuture(new Layout(Instant.EPOCH, List.of("0")));
        }

        @Override
        public CompletableFuture<Ends> ends(String partition) {
            return completedFuture(new Ends(0, texts.size() - 1));
        }

        @Override
        public CompletableFuture<Checkpoint> find(String partition, Place place) {
            return completedFuture(Checkpoint.after(-1, ""));
        }

        @Override
        public CompletableFuture<Incoming> read(String partition, long number) {
            return completedFuture(at(number));
        }

        @Override
        public Incoming restore(String hub, String partition, byte[] original) {
            return at(texts.indexOf(new String(original, UTF_8)));
        }

        @Override
        public LogReader open(Environment env, String partition, Checkpoint after, LogReader.Target target) {
            long last = texts.size() - 1L;
            env.loop()
                    .execute(() -> target.offer(
                            LongStream.rangeClosed(after.sequenceNumber() + 1, last)
                                    .mapToObj(this::at)
                                    .toList(),
                            last));
            return new LogReader() {
                @Override
                public void roomFreed() {}

                @Override
                public void tick() {}

                @Override
                public Checkpoint withGaps(Checkpoint finished) {
                    return finished;
                }

                @Override
                public long lastOffered() {
                    return last;
                }

                @Override
                public long lastInPartition() {
                    return last;
                }

                @Override
                public Optional<Problem> problem() {
                    return Optional.empty();
                }

                @Override
                public void close() {}
            };
        }

        private Incoming at(long number) {
            return new PlainEvent("0", number, "", texts.get((int) number).getBytes(UTF_8), Instant.EPOCH, Map.of());
        }
    }

    private record BrokenSink() implements Sink<String> {
        @Override
        public long weigh(String item) {
            return 1;
        }

        @Override
        public Object route(String item) {
            return item;
        }

        @Override
        public CompletionStage<List<Answer>> write(List<String> items) {
            return CompletableFuture.failedFuture(new IOException("It is down"));
        }
    }
}
