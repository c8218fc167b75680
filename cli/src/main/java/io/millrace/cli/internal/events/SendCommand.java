package io.millrace.cli.internal.events;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.HubException;
import io.millrace.cli.internal.events.EventFile.BadLine;
import io.millrace.cli.internal.events.EventFile.Item;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.client.internal.HubClient;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sends a file. It stops at the first bad line, with all before it sent, so that order holds when the rest follows. */
@Command(
        name = "send",
        description = "Send one event per line, or per element of a JSON array; or replay a Capture file.")
public final class SendCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "HUB")
    String hub = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "UTF-8 text or a Capture file (default: standard input).")
    String file = "-";

    @ArgGroup
    Routing routing = new Routing();

    @Option(
            names = {"-p", "--property"},
            paramLabel = "NAME=VALUE",
            description = "A text property for every event. Repeat for more.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--content-type", paramLabel = "TYPE", description = "The content type of every event.")
    @Nullable
    String contentType;

    @Option(names = "--binary", description = "Send all of the input as one event, byte for byte.")
    boolean binary;

    @Option(names = "--lines", description = "Take each line as an event, even if the input starts with '['.")
    boolean alwaysLines;

    @Option(
            names = "--skip",
            paramLabel = "N",
            description = "Leave out the first N events, to go on after a bad line.")
    long skip;

    @Option(names = "--connection", paramLabel = "NAME", description = "Use MILLRACE_CONNECTIONS_<NAME>.")
    String connection = "";

    static final class Routing {
        @Option(
                names = "--key-field",
                paramLabel = "FIELD",
                description = "The JSON member, or /json/pointer, that is each event's partition key.")
        @Nullable
        String keyField;

        @Option(names = "--key", paramLabel = "KEY", description = "One partition key for all events.")
        @Nullable
        String key;

        @Option(names = "--partition", paramLabel = "ID", description = "Send all events to this partition.")
        @Nullable
        String partition;
    }

    @Override
    protected int run(Session session, Terminal terminal) throws IOException {
        HubClient client = session.client(connection);
        Publisher publisher =
                new Publisher(client, session.connection(connection).hub(hub), routing.partition);
        boolean piped = file.equals("-");
        if (!piped && Files.isDirectory(Path.of(file))) {
            throw new IllegalArgumentException(file + " is a folder. Name a file in it.");
        }
        try (InputStream in = piped ? terminal.in() : Files.newInputStream(Path.of(file))) {
            // So that a wrong address fails now, and not after all the tries that a send is given.
            client.checkAccess(hub).join();
            try (ProgressBar progress =
                    new ProgressBar(terminal, piped || binary || !terminal.interactive() ? 0 : countEvents())) {
                send(binary ? EventSource.whole(in) : EventSource.of(in, alwaysLines), publisher, progress);
            } catch (BadLine bad) {
                terminal.err().println(Failures.message(bad));
                report(terminal, publisher);
                if (publisher.sent() + skip > 0) {
                    terminal.err()
                            .println("Mend the line, and send the rest with --skip " + (publisher.sent() + skip) + ".");
                }
                return 1;
            } catch (CompletionException refused) {
                terminal.err().println(Failures.message(refused));
                report(terminal, publisher);
                return 1;
            }
        }
        report(terminal, publisher);
        return 0;
    }

    private void send(EventSource events, Publisher publisher, ProgressBar progress) throws IOException {
        try {
            long seen = 0;
            for (Item item = events.next(); item != null; item = events.next()) {
                if (++seen > skip) {
                    add(item, publisher);
                }
                if (file.equals("-") && events.mayBlock()) {
                    publisher.flush();
                }
                if (seen % 256 == 1) {
                    progress.show(publisher.sent());
                }
            }
        } finally {
            publisher.flush();
        }
    }

    private void add(Item item, Publisher publisher) throws IOException {
        String key = routing.keyField != null
                ? new KeyField(routing.keyField).in(item)
                : routing.key != null || routing.partition != null ? routing.key : item.key();
        Map<String, @Nullable Object> all = new LinkedHashMap<>(item.properties());
        all.putAll(properties);
        byte[] event;
        try {
            event = EventEncoder.event(key, item.body(), contentType == null ? item.contentType() : contentType, all);
        } catch (IllegalArgumentException badKey) {
            throw new BadLine(item.line(), "cannot be sent. " + badKey.getMessage());
        }
        if (event.length <= HubClient.SAFE_BATCH_BYTES) {
            publisher.add(key, event);
            return;
        }
        // The hub may refuse one this large. Sent alone, the refusal has a line, and nothing after it has gone.
        publisher.flush();
        try {
            publisher.add(key, event);
            publisher.flush();
        } catch (CompletionException refused) {
            throw HubException.kindOf(refused) == HubException.Kind.TOO_LARGE
                    ? new BadLine(item.line(), "is too large. " + Failures.message(refused))
                    : new IOException(Failures.message(refused), refused);
        }
    }

    /** For the progress bar. A named pipe can be read only once, and a bad line is reported when it is reached. */
    private long countEvents() throws IOException {
        if (!Files.isRegularFile(Path.of(file))) {
            return 0;
        }
        long count = 0;
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            for (EventSource events = EventSource.of(in, alwaysLines); events.next() != null; ) {
                count++;
            }
        } catch (BadLine reportedLater) {
            // The events before it are all that will be sent.
        }
        return Math.max(0, count - skip);
    }

    private void report(Terminal terminal, Publisher publisher) {
        terminal.out().println("Sent " + Words.count(publisher.sent(), "event") + " to " + hub + ".");
        if (publisher.resent() > 0) {
            terminal.err()
                    .println("The connection broke, so up to " + Words.count(publisher.resent(), "event")
                            + " may be in the hub twice.");
        }
    }
}
