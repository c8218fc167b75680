package io.millrace.examples.geofence;

/** A circle on the map. */
public record Fence(String name, double latitude, double longitude, double radiusMetres) {
    private static final double METRES_PER_DEGREE = 111_195;

    /** Takes the earth for flat, which it nearly is across a depot or a city. */
    boolean contains(Fix fix) {
        double north = fix.latitude() - latitude;
        double east = Math.IEEEremainder(fix.longitude() - longitude, 360) * Math.cos(Math.toRadians(latitude));
        return Math.hypot(north, east) * METRES_PER_DEGREE <= radiusMetres;
    }
}
