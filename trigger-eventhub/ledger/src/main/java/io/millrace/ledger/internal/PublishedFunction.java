package io.millrace.ledger.internal;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A function as its hosts describe it to the command line.
 *
 * @param connection its name under {@code millrace.connections}, or empty
 * @param retired whether the app no longer runs it, so that it is described only for the sake of its dead letters
 */
public record PublishedFunction(String app, String name, String connection, Group group, boolean retired) {
    public PublishedFunction asRetired() {
        return new PublishedFunction(app, name, connection, group, true);
    }

    /** As in the names of records, letter case makes no difference. */
    public static Set<String> apps(List<PublishedFunction> functions) {
        return functions.stream()
                .map(PublishedFunction::app)
                .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }
}
