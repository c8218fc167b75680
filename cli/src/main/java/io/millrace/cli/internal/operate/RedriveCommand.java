package io.millrace.cli.internal.operate;

import io.millrace.cli.internal.session.Terminal;
import io.millrace.ledger.internal.DeadLetter;
import io.millrace.ledger.internal.Live;
import io.millrace.ledger.internal.Redrive;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Asks a host to try dead letters again, and waits for its counts. */
@Command(
        name = "redrive",
        description = "Call the function once more for each dead letter. Those that succeed are removed.")
final class RedriveCommand extends LettersCommand {
    @Option(names = "--rate", paramLabel = "N", description = "The most letters a second (default: 100).")
    double rate = 100;

    @Mixin
    Consent consent = new Consent();

    @Override
    int run(Target target, List<DeadLetter> letters, Terminal terminal) throws IOException, InterruptedException {
        if (!(rate >= 0.01 && Double.isFinite(rate))) {
            throw new IllegalArgumentException("--rate must be at least 0.01 letters a second.");
        }
        if (!propose("This calls " + target.name() + " once for each of them.", target, letters, consent, terminal)) {
            return 0;
        }
        // Letters made from now on were not shown, so they are not part of it. Hosts take requests in order of id.
        long newest = letters.stream().mapToLong(DeadLetter::failedAt).max().orElseThrow();
        String id = Instant.now().toEpochMilli() + "-" + UUID.randomUUID();
        target.app().putRedrive(id, Redrive.request(target.name(), filter(newest), rate), null);
        while (true) {
            Redrive progress = target.app()
                    .redrive(id)
                    .orElseThrow(() -> new IOException("The request was removed from the store before it was done."))
                    .value();
            if (progress.done()) {
                target.app().removeRedrive(id);
                terminal.out()
                        .printf(
                                "Redrive done: %s succeeded, %s failed and stay dead letters.%n",
                                Integer.toString(progress.succeeded()), Integer.toString(progress.failed()));
                return 0;
            }
            boolean paused = target.app().live(Live.EMPTY).paused().contains(target.name());
            if (paused || target.hosts().isEmpty()) {
                terminal.out()
                        .println(
                                paused
                                        ? "The redrive is queued: the function is paused, and it goes on once that is resumed."
                                        : "The redrive is queued: no instance is running, and the next to start will carry it out.");
                return 0;
            }
            pause();
        }
    }
}
