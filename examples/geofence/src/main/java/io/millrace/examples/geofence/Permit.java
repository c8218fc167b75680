package io.millrace.examples.geofence;

import java.time.Instant;

/** Lets a vehicle be outside all fences until a time. Senders use the vehicle as the partition key. */
public record Permit(String vehicle, Instant until) {}
