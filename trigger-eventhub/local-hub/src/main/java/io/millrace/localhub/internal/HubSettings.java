package io.millrace.localhub.internal;

import io.millrace.localhub.internal.capture.CaptureSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What one hub is to be.
 *
 * @param groups its consumer groups beside {@code $Default}; with none, any name will do
 * @param retention in place of the namespace's
 */
public record HubSettings(
        int partitions, List<String> groups, Optional<Duration> retention, Optional<CaptureSettings> capture) {
    public static HubSettings of(int partitions) {
        return new HubSettings(partitions, List.of(), Optional.empty(), Optional.empty());
    }

    public HubSettings withPartitions(int count) {
        return new HubSettings(count, groups, retention, capture);
    }
}
