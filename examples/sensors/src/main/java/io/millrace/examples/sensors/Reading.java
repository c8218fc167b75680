package io.millrace.examples.sensors;

import java.time.Instant;

/** Senders use the sensor as the partition key. */
public record Reading(String sensor, Instant at, double value) {}
