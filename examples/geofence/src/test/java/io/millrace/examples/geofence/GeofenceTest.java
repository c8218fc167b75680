package io.millrace.examples.geofence;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.PartitionRevoked;
import io.millrace.test.TestEvent;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GeofenceTest {
    private static final List<Fence> FENCES = List.of(new Fence("depot", 52.37, 4.89, 300));

    private final Geofence geofence = new Geofence();

    @Test
    void aVehicleIsReportedOnceAsItEntersAndOnceAsItLeaves() {
        assertThat(Stream.of(52.38, 52.372, 52.37, 52.36).flatMap(latitude -> at("van", latitude).stream()))
                .containsExactly(new Crossing("van", "depot", true), new Crossing("van", "depot", false));
    }

    @Test
    void whatWasKnownOfAPartitionGoesWithIt() {
        at("van", 52.37);

        geofence.forget(new PartitionRevoked("watch", "0", false));

        assertThat(at("van", 52.36)).isEmpty();
    }

    private List<Crossing> at(String vehicle, double latitude) {
        return geofence.watch(TestEvent.of(new Fix(vehicle, latitude, 4.89)).withKey(vehicle), FENCES);
    }
}
