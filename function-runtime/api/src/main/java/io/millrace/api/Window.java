package io.millrace.api;

import java.time.Instant;

/** One key's window, which includes its start and not its end. */
public record Window(String key, Instant start, Instant end) {}
