package io.millrace.examples.geofence;

/** Where a vehicle was. Senders use the vehicle as the partition key. */
public record Fix(String vehicle, double latitude, double longitude) {}
