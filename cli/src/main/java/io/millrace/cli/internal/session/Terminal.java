package io.millrace.cli.internal.session;

import static java.util.stream.Collectors.joining;

import io.millrace.common.internal.Failures;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A command's input and output. Results go to {@code out}; all that is only for a person to watch goes to {@code err}.
 *
 * @param interactive whether a person is watching
 */
public record Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean interactive) {
    /** Prints rows in columns, with each cell kept to one line. */
    public void table(List<List<String>> rows) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream().map(Failures::oneLine).toList())
                .toList();
        int[] widths = new int[cells.getFirst().size()];
        cells.forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).length())));
        for (List<String> row : cells) {
            out.println(IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(joining("  ", "  ", ""))
                    .stripTrailing());
        }
    }

    /** Prints JSON that may hold an event's text. */
    public void json(Object json) {
        out.println(Failures.escapedJson(json.toString()));
    }
}
