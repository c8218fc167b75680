package io.millrace.examples.thermostat;

import java.time.Instant;

/** Says that a sensor read too high. */
public record Alert(String sensor, Instant at, double value) {}
