package io.millrace.cli.internal.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.internal.session.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import picocli.CommandLine.Option;

/** Asks before a command changes anything, once the command has shown what it would touch. */
final class Consent {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    boolean yes;

    @Option(names = "--dry-run", description = "Show what would be done, and change nothing.")
    boolean dryRun;

    /** False for a dry run. A refusal throws. */
    boolean given(Terminal terminal) throws IOException {
        if (dryRun) {
            terminal.out().println("This was a dry run, so nothing was changed.");
            return false;
        }
        if (!yes) {
            terminal.err().print("Go ahead? [y/N] ");
            terminal.err().flush();
            String answer = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)).readLine();
            if (answer == null || !answer.strip().matches("(?i)y|yes")) {
                throw new IllegalStateException(
                        answer == null
                                ? "No answer came, so nothing was changed. In a script, add --yes."
                                : "Nothing was changed.");
            }
        }
        return true;
    }
}
