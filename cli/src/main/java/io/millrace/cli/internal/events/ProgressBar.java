package io.millrace.cli.internal.events;

import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Words;

/** A line that is redrawn in place, on a terminal only. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;

    private final Terminal terminal;
    private final long totalLines;
    private String shown = "";

    /** With a total of 0 there is no bar, only the count. */
    ProgressBar(Terminal terminal, long totalLines) {
        this.terminal = terminal;
        this.totalLines = totalLines;
    }

    void show(long sent) {
        int filled = (int) Math.min(WIDTH, sent * WIDTH / Math.max(1, totalLines));
        draw((totalLines == 0 ? "" : "[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] ")
                + Words.count(sent, "event"));
    }

    @Override
    public void close() {
        draw("");
    }

    private void draw(String line) {
        if (terminal.interactive() && !line.equals(shown)) {
            shown = line;
            terminal.err().print("\r" + line + "\033[K");
            terminal.err().flush();
        }
    }
}
