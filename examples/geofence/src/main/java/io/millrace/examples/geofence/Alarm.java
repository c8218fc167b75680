package io.millrace.examples.geofence;

/** Says that a vehicle is where it should not be. */
public record Alarm(String vehicle, Cause cause) {
    public enum Cause {
        LEFT_WITHOUT_PERMIT,
        OUT_TOO_LONG
    }
}
