package io.millrace.localhub.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.amqp.internal.KeyHash;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyHashTest {
    /** Observed on the service, as published in microsoft/metered-billing-accelerator and tirthpatell/azemu. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            00000000-0202-0303-8E30-DEADDEADBEEF, 3, 2
            00000000-0000-0404-85C7-DEADDEADBEEF, 4, 0
            00000000-0101-0404-AEB1-DEADDEADBEEF, 4, 1
            00000000-0202-0404-B6DA-DEADDEADBEEF, 4, 2
            00000000-0303-0404-8557-DEADDEADBEEF, 4, 3
            00000000-0909-1616-A1E7-DEADDEADBEEF, 16, 9
            00000000-1717-3232-9073-DEADDEADBEEF, 32, 17
            00000000-3131-3232-B974-DEADDEADBEEF, 32, 31
            a, 32, 18
            A, 32, 18
            user-1, 4, 1
            p127522, 3, 2
            p13398, 5, 1
            é, 32, 8
            a😀b, 32, 22
            """)
    void aKeyGoesWhereTheServiceSendsIt(String key, int partitions, int expected) {
        assertThat(KeyHash.partition(key, partitions)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"7, -15263, -15263", "FWfAT, -22341, -22341", "é, -24812, 29276"})
    void theBufferedProducersHashAsMicrosoftsSdksDo(String key, short ofJavaScript, short ofJava) {
        assertThat(KeyHash.ofBufferedProducers(key, false)).isEqualTo(ofJavaScript);
        assertThat(KeyHash.ofBufferedProducers(key, true)).isEqualTo(ofJava);
    }

    @Test
    void murmur2IsKafkas() {
        for (String key : List.of("", "a", "ab", "abc", "kafka", "é😀", "sensor-12345678")) {
            assertThat(KeyHash.murmur2(key.getBytes(UTF_8)))
                    .isEqualTo(org.apache.kafka.common.utils.Utils.murmur2(key.getBytes(UTF_8)));
        }
    }
}
