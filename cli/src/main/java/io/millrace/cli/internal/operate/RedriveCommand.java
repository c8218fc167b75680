package io.millrace.cli.internal.operate;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Words;
import io.millrace.console.internal.actions.Operations;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.Redrive;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Asks the hosts to try dead letters again, and waits for their counts. */
@Command(
        name = "redrive",
        description = "Call the function once more for each dead letter. Those that succeed are removed.")
final class RedriveCommand extends LettersCommand {
    @Option(names = "--rate", paramLabel = "N", description = "The most letters a second (default: 100).")
    double rate = Operations.USUAL_REDRIVE_RATE;

    @Option(
            names = "--cancel",
            description = "End the function's running and queued redrives. Ctrl-C does so for its own.")
    boolean cancel;

    @Mixin
    Consent consent = new Consent();

    @Override
    int run(Target target, Session session, Terminal terminal) throws IOException, InterruptedException {
        if (cancel) {
            terminal.out()
                    .println("Cancelled " + Words.count(target.app().cancelRedrives(target.name()), "redrive") + ".");
            return 0;
        }
        if (!(rate >= 0.01 && Double.isFinite(rate))) {
            throw new IllegalArgumentException("--rate must be at least 0.01 letters a second.");
        }
        Optional<DeadLetter.Filter> agreed =
                propose("This calls " + target.name() + " once for each of them.", target, consent, terminal);
        if (agreed.isPresent()) {
            String id = Redrive.newId(Instant.now());
            Thread onSignal = new Thread(() -> cancel(target, id, terminal));
            Runtime.getRuntime().addShutdownHook(onSignal);
            try {
                target.operations().requestRedrive(id, agreed.get(), rate);
                terminal.out().println(await(target, id));
            } finally {
                forget(onSignal);
            }
        }
        return 0;
    }

    private static String await(Target target, String id) throws IOException, InterruptedException {
        while (true) {
            Optional<String> outcome = target.operations().redriveOutcome(id, target.fleet());
            if (outcome.isPresent()) {
                return outcome.get();
            }
            pause();
        }
    }

    private static void cancel(Target target, String id, Terminal terminal) {
        try {
            target.app().removeRedrive(id);
            terminal.out().println("The redrive is cancelled.");
        } catch (IOException failure) {
            terminal.err().println("The redrive goes on; end it with --cancel. " + Failures.message(failure));
        }
    }

    private static void forget(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException running) {
            // The signal has come, and the hook has the last word.
        }
    }
}
