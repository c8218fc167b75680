package io.millrace.cli.internal.operate;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.console.internal.Console;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Serves the console for an app that runs anywhere, until the process is stopped. */
@Command(name = "console", description = "Watch and operate an app in a browser, with your own credentials.")
public final class ConsoleCommand extends Subcommand {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    @Mixin
    AppChoice choice = new AppChoice();

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "On 127.0.0.1; 0 takes a free one (default: ${DEFAULT-VALUE}).")
    int port = 8471;

    @Override
    protected int run(Session session, Terminal terminal) throws IOException, InterruptedException {
        Console console = new Console(
                session.loop().vertx(),
                port,
                session.reader(choice.functions(session).getFirst().app()),
                session);
        terminal.out().println("The console is at " + console.address());
        console.run(INTERVAL);
        return 0;
    }
}
