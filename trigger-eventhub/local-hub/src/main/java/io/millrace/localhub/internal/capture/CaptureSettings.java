package io.millrace.localhub.internal.capture;

import io.millrace.store.internal.Blobs;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * How one hub is captured. A window closes at {@code interval} or {@code bytes}, whichever comes first.
 *
 * @param notices the hub that is told of each file, or empty
 */
public record CaptureSettings(
        Blobs destination,
        String container,
        String nameFormat,
        Duration interval,
        long bytes,
        boolean skipEmpty,
        String notices) {
    public static final String NAME_FORMAT =
            "{Namespace}/{EventHub}/{PartitionId}/{Year}/{Month}/{Day}/{Hour}/{Minute}/{Second}";

    public CaptureSettings {
        for (String token : NAME_FORMAT.split("/", -1)) {
            if (!nameFormat.contains(token)) {
                throw new IllegalArgumentException(
                        "The nameFormat lacks " + token + ". It needs all of " + NAME_FORMAT + ", in any order.");
            }
        }
        try {
            Blobs.checked(container + "/" + nameFormat);
        } catch (Blobs.Refused bad) {
            throw new IllegalArgumentException(bad.getMessage(), bad);
        }
    }

    String path(String namespace, String hub, int partition, Instant windowStart) {
        String[] time = DateTimeFormatter.ofPattern("uuuu MM dd HH mm ss", Locale.ROOT)
                .format(windowStart.atOffset(ZoneOffset.UTC))
                .split(" ", -1);
        return container + "/"
                + nameFormat
                        .replace("{Namespace}", namespace)
                        .replace("{EventHub}", hub)
                        .replace("{PartitionId}", Integer.toString(partition))
                        .replace("{Year}", time[0])
                        .replace("{Month}", time[1])
                        .replace("{Day}", time[2])
                        .replace("{Hour}", time[3])
                        .replace("{Minute}", time[4])
                        .replace("{Second}", time[5])
                + ".avro";
    }
}
