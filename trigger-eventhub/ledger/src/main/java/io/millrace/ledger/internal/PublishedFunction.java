package io.millrace.ledger.internal;

/**
 * A function as its hosts describe it to the command line.
 *
 * @param connection its name under {@code millrace.connections}, or empty
 */
public record PublishedFunction(String app, String name, String connection, Group group) {}
