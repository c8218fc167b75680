package io.millrace.api;

import java.time.Instant;

/** A timer that has fired, and the time that it was set for. */
public record Timer(String key, Instant time) {}
