package io.millrace.localhub.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThroughputTest {
    final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));

    @Test
    void aUnitLetsInAThousandEventsOrAMegabyteASecondAndLetsOut4096Events() {
        Throughput throughput = new Throughput(new Throughput.Units(1, 1), now::get);

        assertThat(admittedInTenSeconds(throughput, 100)).isBetween(10_000, 11_100);
        assertThat(admittedInTenSeconds(throughput, 10 << 10)).isBetween(1000, 1130);
        assertThat(throughput.egressWait()).isZero();
        assertThat(IntStream.range(1, 10_000)
                        .dropWhile(unused -> throughput.sent(100))
                        .findFirst())
                .hasValue(4096);
        assertThat(throughput.egressWait()).isPositive();
    }

    @Test
    void autoInflateStopsAtItsMaximum() {
        Throughput throughput = new Throughput(new Throughput.Units(1, 3), now::get);
        admittedInTenSeconds(throughput, 100);

        assertThat(admittedInTenSeconds(throughput, 100)).isBetween(29_900, 30_100);
        assertThat(throughput.units()).isEqualTo(3);
    }

    private int admittedInTenSeconds(Throughput throughput, int size) {
        int admitted = 0;
        for (int step = 0; step < 1000; step++) {
            now.updateAndGet(time -> time.plusMillis(10));
            for (; throughput.ingressWait().isZero(); admitted++) {
                throughput.received(1, size);
            }
        }
        return admitted;
    }
}
