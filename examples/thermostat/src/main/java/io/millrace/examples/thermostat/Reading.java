package io.millrace.examples.thermostat;

import java.time.Instant;

/** What a sensor measured. */
public record Reading(String sensor, Instant at, double value) {}
