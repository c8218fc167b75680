package io.millrace.functions.internal.app;

import java.util.List;

/**
 * What the build has learned of the app as a whole.
 *
 * @param id differs for each build
 * @param keepsRunning why the app needs an instance even when no event waits, or empty
 * @param settings all of ours that it can have, with {@code *} for any name
 */
public record BuildFacts(String id, String keepsRunning, List<String> settings) {}
