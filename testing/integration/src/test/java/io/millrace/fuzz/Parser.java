package io.millrace.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.MalformedEventException;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.blob.internal.Template;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Live;
import io.millrace.source.internal.HubLog;
import io.millrace.store.Store;
import io.millrace.store.internal.MemoryStore;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** Each parser that we wrote. It may refuse its input in its own way, but any other exception is a finding. */
public enum Parser {
    AMQP(EventEncoder.stamped(
            new WireEvent(EventEncoder.event(
                    "key", new byte[3], "text/plain", Map.of("span", Duration.ofSeconds(1), "id", new UUID(1, 2)))),
            "key",
            1,
            2,
            Instant.EPOCH)) {
        @Override
        void parse(byte[] input) {
            List<Consumer<WireEvent>> readings = List.of(
                    WireEvent::validate,
                    WireEvent::body,
                    WireEvent::properties,
                    WireEvent::encodedProperties,
                    WireEvent::systemProperties,
                    WireEvent::offset,
                    WireEvent::enqueuedTime,
                    WireEvent::partitionKey,
                    WireEvent::contentType,
                    WireEvent::lastInPartition,
                    event -> EventEncoder.stamped(event, null, 0, 0, Instant.EPOCH),
                    event -> WireEvent.delivered(input, 0, input.length));
            readings.forEach(
                    reading -> orRefuses(MalformedEventException.class, () -> reading.accept(new WireEvent(input))));
        }
    },
    FILTER("amqp.annotation.x-opt-sequence-number >= '17'") {
        @Override
        void parse(byte[] input) {
            StartPosition.parse(text(input)).ifPresent(position -> {
                assertThat(StartPosition.parse(position.selector())).contains(position);
                assertThat(position.isLatest() || position.least() >= Long.parseLong(position.value()))
                        .isTrue();
            });
        }
    },
    CONNECTION_STRING(
            "Endpoint=sb://a.b:1/;SharedAccessSignature=SharedAccessSignature sr=a%2F&sig=b&se=1&skn=c;EntityPath=d;ClientId=e") {
        @Override
        void parse(byte[] input) {
            try {
                ConnectionString.parse("setting", text(input));
            } catch (IllegalArgumentException refused) {
                // Any other message could quote the key.
                assertThat(refused).hasMessageStartingWith("setting ").hasNoCause();
            }
        }
    },
    LOG_RECOVERY(Logs.sample()) {
        @Override
        void parse(byte[] input) {
            orRefuses(IOException.class, () -> Logs.recover(input));
        }
    },
    STORED_RECORD(
            "0;1;{\"format\":1,\"anchor\":1,\"beyond\":\"AQ==\",\"role\":\"WORKING\",\"pages\":1,\"duties\":[],\"partitions\":[],\"troubles\":[],\"error\":\"e\"}") {
        @Override
        void parse(byte[] input) {
            String[] values = (text(input).replaceAll("[^ -~]", "") + ";;").split(";", -1);
            Map<String, String> metadata = Map.of(
                    "offset", values[0].strip(), "sequencenumber", values[1].strip(), "millrace", values[2].strip());
            Store store = new MemoryStore(InstantSource.fixed(Instant.EPOCH));
            orRefuses(IOException.class, () -> {
                for (String name : List.of(
                        "a/b/c/checkpoint/0", "_millrace/live/app/member.m", "_millrace/dead-letters/app/f/0")) {
                    store.create(name, metadata, new byte[0]);
                }
                store.create("a/b/c/0", Map.of(), input);
            });
            GroupRecords group = new GroupRecords(store, new Group("a", "b", "c"));
            AppRecords app = new AppRecords(store, "app");
            orRefuses(
                    IOException.class,
                    () -> group.checkpoints().values().forEach(checkpoint -> checkpoint.backlog(0, 100)));
            orRefuses(
                    IOException.class,
                    () -> new HubLog(null, null, group.group(), "", "").earlierCheckpoint(store, "0"));
            orRefuses(IOException.class, () -> app.live(Live.EMPTY));
            orRefuses(IOException.class, () -> app.deadLetters("f").list(DeadLetter.Filter.ALL));
        }
    },
    BLOB_PATH("box/in/{{{key}}}.{date:yyyy}/{a.b}|../x") {
        @Override
        void parse(byte[] input) {
            String[] parts = (text(input) + "|x").split("\\|", 2);
            orRefuses(IllegalArgumentException.class, () -> {
                Template template = Template.ofPath(parts[0]);
                List<String> plain = List.of(template.expand(expression -> "x").split("/", -1));
                String path = template.expand(expression -> Template.escape(parts[1]));
                assertThat(path.split("/", -1))
                        .hasSameSizeAs(plain)
                        .startsWith(plain.getFirst())
                        .doesNotContain("", ".", "..");
            });
        }
    };

    /** For an input of at most 4 KB. */
    private static final long MAX_ALLOCATION = 16 << 20;

    private interface Step {
        void run() throws IOException;
    }

    @SuppressWarnings("ImmutableEnumChecker")
    final byte[] sample;

    Parser(String sample) {
        this(sample.getBytes(UTF_8));
    }

    Parser(byte[] sample) {
        this.sample = sample;
    }

    abstract void parse(byte[] input);

    /** Jazzer's way in. */
    public static void fuzzerTestOneInput(byte[] input) {
        Parser parser = valueOf(System.getProperty("parser"));
        long first = parser.allocatedFor(input);
        // The first time may have loaded classes.
        if (first > MAX_ALLOCATION && parser.allocatedFor(input) > MAX_ALLOCATION) {
            throw new AssertionError("Parsing " + input.length + " bytes allocated more than " + MAX_ALLOCATION);
        }
    }

    private long allocatedFor(byte[] input) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        parse(input);
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private static void orRefuses(Class<? extends Exception> refusal, Step step) {
        try {
            step.run();
        } catch (IOException | RuntimeException failure) {
            if (!refusal.isInstance(failure)) {
                throw new AssertionError(failure);
            }
        }
    }

    private static String text(byte[] input) {
        return new String(input, UTF_8);
    }
}
