package io.millrace.examples.geofence;

/** Says that a vehicle has entered or left a fence. */
public record Crossing(String vehicle, String fence, boolean entered) {}
