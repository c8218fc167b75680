package io.millrace.cli.internal.operate;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.records.Member;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Sets or lifts a function's pause, and waits for its hosts to say that they have followed. */
public abstract class PauseCommand extends FunctionCommand {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Command(name = "pause", description = "Start no more calls of a function, on any instance, until it is resumed.")
    public static final class Pause extends PauseCommand {
        Pause() {
            super(true);
        }
    }

    @Command(name = "resume", description = "Let a paused function run again.")
    public static final class Resume extends PauseCommand {
        Resume() {
            super(false);
        }
    }

    @Mixin
    Consent consent = new Consent();

    private final boolean pausing;

    private PauseCommand(boolean pausing) {
        this.pausing = pausing;
    }

    @Override
    int run(Target target, Session session, Terminal terminal) throws IOException, InterruptedException {
        terminal.out()
                .printf(
                        "This %s %s, which reads %s on %s.%n",
                        pausing ? "pauses" : "resumes",
                        target.name(),
                        target.function().group(),
                        Words.count(target.hosts().size(), "instance"));
        if (!consent.given(terminal)) {
            return 0;
        }
        target.operations().setPaused(pausing);
        Instant deadline = Instant.now().plus(PATIENCE);
        for (List<String> waiting = yetToFollow(target); !waiting.isEmpty(); waiting = yetToFollow(target)) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException(
                        "The change is stored, but %s did not confirm it. A call may still be running; see 'millrace status'."
                                .formatted(String.join(", ", waiting)));
            }
            pause();
        }
        terminal.out()
                .println(target.name()
                        + (pausing
                                ? " is paused, and no call is running. It stays so through restarts and deploys."
                                : " is resumed."));
        return 0;
    }

    private List<String> yetToFollow(Target target) throws IOException {
        return target.hosts().stream()
                .filter(host -> host.duty(target.function().group().path())
                                .orElseThrow()
                                .paused()
                        != pausing)
                .map(Member::id)
                .toList();
    }
}
