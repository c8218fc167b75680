package io.millrace.cli.internal.operate;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.console.internal.actions.Operations;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.view.AppReader;
import io.millrace.host.internal.view.AppView;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command about one function. */
abstract class FunctionCommand extends Subcommand {
    private static final Duration POLL = Duration.ofMillis(250);

    @Parameters(index = "0", paramLabel = "FUNCTION")
    String name = "";

    @Mixin
    AppChoice choice = new AppChoice();

    /** A function, and its app's records. */
    record Target(PublishedFunction function, AppRecords app, AppReader reader, long began) {
        String name() {
            return function.name();
        }

        Operations operations() {
            return new Operations(app.store(), function);
        }

        DeadLetters deadLetters() {
            return app.deadLetters(name());
        }

        AppView fleet() throws IOException {
            return reader.readFleet(Duration.ofNanos(System.nanoTime() - began));
        }

        /** The hosts that are running the function now. */
        List<Member> hosts() throws IOException {
            return fleet().hosts().stream()
                    .filter(host -> host.duty(function.group().path()).isPresent())
                    .toList();
        }
    }

    abstract int run(Target target, Session session, Terminal terminal) throws Exception;

    @Override
    protected final int run(Session session, Terminal terminal) throws Exception {
        PublishedFunction function = choice.function(session, name);
        return run(
                new Target(
                        function,
                        new AppRecords(session.store(), function.app()),
                        session.reader(function.app()),
                        System.nanoTime()),
                session,
                terminal);
    }

    /** Waits a moment before the store is asked again. */
    static void pause() throws InterruptedException {
        Thread.sleep(POLL);
    }
}
