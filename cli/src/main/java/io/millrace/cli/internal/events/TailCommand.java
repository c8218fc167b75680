package io.millrace.cli.internal.events;

import io.millrace.amqp.internal.HubException;
import io.millrace.cli.internal.events.HubReader.From;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.cli.internal.session.Times;
import io.millrace.common.internal.Failures;
import io.millrace.console.internal.actions.EventJson;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a hub's events. */
@Command(
        name = "tail",
        description = "Print a hub's events, one per line. Partitions are interleaved, each in its own order.")
public final class TailCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "HUB")
    String hub = "";

    @Option(
            names = "--group",
            paramLabel = "GROUP",
            description = "A consumer group that no function reads (default: $Default).")
    String group = "$Default";

    @Option(
            names = "--from",
            paramLabel = "start|end|TIME",
            description = "Where to begin (default: end; with --no-follow, start).")
    @Nullable
    String from;

    @Option(names = "--no-follow", description = "Stop at the events that are there now.")
    boolean noFollow;

    @Option(names = "--json", description = "Print each event as JSON, with its position and properties.")
    boolean json;

    @Option(names = "--connection", paramLabel = "NAME", description = "Use MILLRACE_CONNECTIONS_<NAME>.")
    String connection = "";

    @Override
    protected int run(Session session, Terminal terminal) throws InterruptedException {
        try (HubReader reader = new HubReader(
                session.loop(),
                session.client(connection),
                session.connection(connection).hub(hub),
                group,
                from(),
                !noFollow)) {
            while (!reader.finished() && !terminal.out().checkError()) {
                reader.next(Duration.ofSeconds(1))
                        .forEach(event -> terminal.out()
                                .write((json
                                                ? Failures.escaped(
                                                        EventJson.of(event).toString())
                                                : EventJson.line(event)) + "\n"));
            }
            terminal.out().flush();
            return 0;
        } catch (HubException refused) {
            if (refused.kind() != HubException.Kind.STOLEN) {
                throw refused;
            }
            throw new IllegalStateException(
                    "A function or another processor owns the consumer group '%s' of '%s', and the service lets nobody read beside it. Use a spare group, as in --group tail; the local hub makes one on first use."
                            .formatted(group, hub),
                    refused);
        }
    }

    private From from() {
        String where = from != null ? from : noFollow ? "start" : "end";
        return where.equalsIgnoreCase("start")
                ? From.START
                : where.equalsIgnoreCase("end") ? From.END : new From(Optional.of(Times.instant(where)));
    }
}
