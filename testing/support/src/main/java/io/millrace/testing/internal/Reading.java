package io.millrace.testing.internal;

/** The JSON that both sides of a benchmark read. */
public record Reading(String sensor, double value, String note) {
    /** The JSON that they write. */
    public record Converted(String sensor, double fahrenheit) {}

    public Converted convert() {
        return new Converted(sensor, value * 9 / 5 + 32);
    }
}
