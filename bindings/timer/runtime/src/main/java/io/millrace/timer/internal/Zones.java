package io.millrace.timer.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Properties;

/** Time zones by their IANA names, or by those that apps on Windows have. */
final class Zones {
    private Zones() {}

    static ZoneId named(String text) {
        String name = text.strip();
        try {
            return ZoneId.of(
                    name.matches("(?i)utc|coordinated universal time")
                            ? "UTC"
                            : ofWindows()
                                    .getProperty(name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", ""), name));
        } catch (DateTimeException unknown) {
            throw new IllegalArgumentException(
                    "is in the unknown time zone '" + name + "', rather than one such as Europe/Oslo", unknown);
        }
    }

    static Properties ofWindows() {
        try (InputStream in = Zones.class.getResourceAsStream("windows-zones.properties")) {
            Properties zones = new Properties();
            zones.load(in);
            return zones;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
