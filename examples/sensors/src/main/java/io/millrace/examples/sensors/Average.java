package io.millrace.examples.sensors;

import java.time.Instant;

/** One sensor's readings of one day, in UTC. */
public record Average(String sensor, Instant day, long readings, double value) {}
