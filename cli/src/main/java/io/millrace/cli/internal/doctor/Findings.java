package io.millrace.cli.internal.doctor;

import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Words;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Prints what the doctor finds, and counts the problems. */
final class Findings {
    private final Terminal terminal;
    private int problems;

    Findings(Terminal terminal) {
        this.terminal = terminal;
    }

    void heading(String text) {
        terminal.out().println(Failures.oneLine(text));
    }

    void fine(String text) {
        line("ok     ", text);
    }

    void warn(String text) {
        line("warning", text);
    }

    void problem(String text) {
        problems++;
        line("PROBLEM", text);
    }

    /** Gives empty, and counts a problem, if the step fails. */
    <T> Optional<T> attempt(Callable<T> step) {
        try {
            return Optional.of(step.call());
        } catch (Exception failure) {
            problem(Failures.message(failure));
            return Optional.empty();
        }
    }

    /** Returns the exit code. */
    int conclude() {
        terminal.out().println(problems == 0 ? "No problems." : Words.count(problems, "problem") + ".");
        return problems == 0 ? 0 : 1;
    }

    private void line(String verdict, String text) {
        terminal.out().println("  " + verdict + "  " + Failures.oneLine(text));
    }
}
