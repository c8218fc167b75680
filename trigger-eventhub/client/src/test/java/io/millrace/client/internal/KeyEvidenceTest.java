package io.millrace.client.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.amqp.internal.EventEncoder;
import io.millrace.amqp.internal.KeyHash;
import io.millrace.amqp.internal.WireEvent;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyEvidenceTest {
    private static final int PARTITIONS = 4;

    private final KeyEvidence evidence = new KeyEvidence();

    @Test
    void twentyKeysInTheirPlacesAmongFourBearTheRuleOut() {
        IntStream.range(0, 19).forEach(n -> read("key-" + n, 0, Map.of()));
        assertThat(evidence.holds()).isFalse();

        read("key-19", 0, Map.of());
        assertThat(evidence.holds()).isTrue();
    }

    @Test
    void aNamespaceThatPlacesSomeKeysElsewhereIsNeverReliedOn() {
        IntStream.range(0, 1000).forEach(n -> read("key-" + n, n % 10 == 0 ? 1 : 0, Map.of()));

        assertThat(evidence.holds()).isFalse();
    }

    @Test
    void fewKeysProveNothingHoweverOftenTheyComeAndNorDoEventsThatWePlaced() {
        IntStream.range(0, 1000).forEach(n -> read("key-" + n % 5, 0, Map.of()));
        IntStream.range(0, 1000).forEach(n -> read("ours-" + n, 0, Map.of("millrace-seq", "1")));

        assertThat(evidence.holds()).isFalse();
    }

    private void read(String key, int misplacedBy, Map<String, Object> properties) {
        evidence.observe(
                "hub",
                (KeyHash.partition(key, PARTITIONS) + misplacedBy) % PARTITIONS,
                PARTITIONS,
                List.of(new WireEvent(EventEncoder.event(key, new byte[0], null, properties))));
    }
}
