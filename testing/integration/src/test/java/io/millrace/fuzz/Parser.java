package io.millrace.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.MalformedEventException;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.azure.internal.http.Route;
import io.millrace.blob.internal.Template;
import io.millrace.functions.internal.Condition;
import io.millrace.functions.internal.KeyExpression;
import io.millrace.functions.internal.Split;
import io.millrace.functions.internal.body.BodyFormat;
import io.millrace.host.internal.commit.Contents;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.host.internal.records.Live;
import io.millrace.source.internal.HubLog;
import io.millrace.state.internal.cells.BytesIn;
import io.millrace.state.internal.cells.BytesOut;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Part;
import io.millrace.state.internal.model.KeyFormat;
import io.millrace.store.Store;
import io.millrace.store.internal.MemoryStore;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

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
    },

    SEGMENT(new BytesOut(16).bytes(KeyFormat.cellKey("key")).bytes(new byte[3]).toBytes()) {
        @Override
        void parse(byte[] input) {
            orRefuses(BytesIn.Malformed.class, () -> Part.read("name", input));
            orRefuses(
                    BytesIn.Malformed.class,
                    () -> Part.read("name", sealed("name", input)).forEach(Cell::kind));
        }
    },

    HEAD(
            "{\"format\":1,\"writer\":\"w\",\"history\":\"h\",\"epoch\":1,\"commit\":2,\"segments\":[{\"name\":\"1-1\",\"from\":1,\"to\":1,\"parts\":1,\"bytes\":9,\"cells\":1}],\"tail\":\"\",\"snapshots\":[1],\"snapshotAt\":1,\"build\":\"b\"}") {
        @Override
        void parse(byte[] input) {
            HeadRecords records =
                    new HeadRecords(new MemoryStore(InstantSource.fixed(Instant.EPOCH)), new Group("a", "b", "c"), "0");
            orRefuses(IOException.class, () -> {
                records.store()
                        .create(
                                records.headName(),
                                Map.of(
                                        "millrace",
                                        text(input).replaceAll("[^ -~]", "").strip()),
                                new byte[0]);
                records.store().create(records.segments().folder() + "1-1.0", Map.of(), sealed("1-1.0", new byte[0]));
                Head head = records.head().orElseThrow().value();
                Contents.verify(records, head);
                Contents.read(records, head);
            });
        }
    },

    SCHEDULE("0 */5 2-3,9 29 Feb-Oct Mon-Fri") {
        @Override
        void parse(byte[] input) {
            orRefuses(IllegalArgumentException.class, () -> {
                Instant beforeTheClocksChange = Instant.parse("2027-03-28T00:59:58Z");
                assertThat(io.millrace.timer.internal.Schedule.parse(text(input), "Europe/Oslo")
                                .after(beforeTheClocksChange))
                        .isAfter(beforeTheClocksChange);
            });
        }
    },

    ROUTE("a/{id:int:range(1,9)}/{name}.{type:alpha}/{x=1}/{*rest}|a/3/b.c/d/e") {
        @Override
        void parse(byte[] input) {
            // An app's own regular expression may take as long as it likes.
            String[] parts = (text(input).replaceAll("(?i)regex", "alpha") + "|x").split("\\|", 2);
            List<Route> accepted = new ArrayList<>();
            orRefuses(IllegalArgumentException.class, () -> accepted.add(new Route(parts[0])));
            accepted.forEach(route -> route.match(List.of(parts[1].split("/"))));
        }
    },

    WHEN("body:/a/0/b=x|{\"a\":[{\"b\":\"x\"}]}") {
        @Override
        void parse(byte[] input) {
            String[] parts = (text(input) + "|").split("\\|", -1);
            Condition.parse(parts[0])
                    .filter(when -> when.place().place() == KeyExpression.Place.BODY)
                    .flatMap(when -> Bodies.FORMAT.member(when.place().name()).apply(parts[1].getBytes(UTF_8)))
                    .ifPresent(found -> assertThat(found.isMissingNode()).isFalse());
        }
    },

    SPLIT("/records|{\"records\":[1,{\"a\":[]},\"b\"]}") {
        @Override
        void parse(byte[] input) {
            String[] parts = (text(input) + "|").split("\\|", -1);
            Split.parse(parts[0])
                    .filter(split -> split.where().startsWith("/"))
                    .ifPresent(split -> orRefuses(
                            IOException.class,
                            () -> Bodies.FORMAT.elements(parts[1].getBytes(UTF_8), split.where(), 100_000)));
        }
    };

    /** Made only for the parsers that need it. */
    private static final class Bodies {
        static final BodyFormat FORMAT = new BodyFormat(new ObjectMapper(), List.of());
    }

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

    /** A segment's file around these bytes, with the checksum that no fuzzer would hit upon. */
    private static byte[] sealed(String name, byte[] cells) {
        ByteBuffer file = ByteBuffer.allocate(cells.length + 9)
                .put("MRSG\1".getBytes(UTF_8))
                .put(cells);
        CRC32C sum = new CRC32C();
        sum.update(name.getBytes(UTF_8));
        sum.update(file.array(), 0, file.position());
        return file.putInt((int) sum.getValue()).array();
    }
}
