package io.millrace.cli.internal.operate;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.DeadLetters;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.ledger.internal.Live;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.PublishedFunction;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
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
    record Target(PublishedFunction function, AppLedger app) {
        String name() {
            return function.name();
        }

        DeadLetters deadLetters() {
            return app.deadLetters(name());
        }

        GroupLedger group() {
            return new GroupLedger(app.store(), function.group());
        }

        /** The hosts that are running the function now. */
        List<Member> hosts() throws IOException {
            Instant storeTime = app.storeTime();
            return app.live(Live.EMPTY).heardFrom(storeTime).stream()
                    .filter(member -> member.role() != Member.Role.OPERATOR
                            && member.duty(function.group().path()).isPresent())
                    .toList();
        }
    }

    abstract int run(Target target, Session session, Terminal terminal) throws Exception;

    @Override
    protected final int run(Session session, Terminal terminal) throws Exception {
        PublishedFunction function = choice.function(session.store(), name);
        return run(new Target(function, new AppLedger(session.store(), function.app())), session, terminal);
    }

    /** Waits a moment before the store is asked again. */
    static void pause() throws InterruptedException {
        Thread.sleep(POLL);
    }
}
