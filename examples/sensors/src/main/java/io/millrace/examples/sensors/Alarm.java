package io.millrace.examples.sensors;

import java.time.Instant;

/** Says when a sensor had been silent for too long. */
public record Alarm(String sensor, Instant at) {}
