package io.millrace.ledger.internal;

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
}
