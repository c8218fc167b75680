package io.millrace.timer.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 */5 * * * *           | UTC                     | 2026-01-31T08:00:00Z   | 2026-01-31T08:05:00Z 2026-01-31T08:10:00Z
            5-7 * * * * *           | UTC                     | 2026-01-31T08:00:06.5Z | 2026-01-31T08:00:07Z 2026-01-31T08:01:05Z
            30 9 * * 1-5            | UTC                     | 2026-01-30T09:30:00Z   | 2026-02-02T09:30:00Z 2026-02-03T09:30:00Z
            0 30 9 * Jan mon        | UTC                     | 2026-01-20T00:00:00Z   | 2026-01-26T09:30:00Z 2027-01-04T09:30:00Z
            0 0 0 13 * Friday       | UTC                     | 2026-03-14T00:00:00Z   | 2026-11-13T00:00:00Z 2027-08-13T00:00:00Z
            0 0 0 29 2 0            | UTC                     | 2026-01-01T00:00:00Z   | 2032-02-29T00:00:00Z 2060-02-29T00:00:00Z
            0 10/25,3 * * * *       | UTC                     | 2026-01-31T08:10:00Z   | 2026-01-31T08:35:00Z 2026-01-31T09:03:00Z
            0 0 9 * * *             | Eastern Standard Time   | 2026-03-07T00:00:00Z   | 2026-03-07T14:00:00Z 2026-03-08T13:00:00Z
            0 30 2 * * *            | W. Europe Standard Time | 2026-03-28T12:00:00Z   | 2026-03-29T01:00:00Z 2026-03-30T00:30:00Z
            0 30 2 * * *            | Europe/Oslo             | 2026-10-24T12:00:00Z   | 2026-10-25T00:30:00Z 2026-10-26T01:30:00Z
            0 0 3 * * *             | Europe/Oslo             | 2026-10-24T12:00:00Z   | 2026-10-25T02:00:00Z 2026-10-26T02:00:00Z
            0 0 3 * * *             | Europe/Oslo             | 2026-03-28T12:00:00Z   | 2026-03-29T01:00:00Z 2026-03-30T01:00:00Z
            0 30 * * * *            | Europe/Oslo             | 2026-10-25T00:00:00Z   | 2026-10-25T00:30:00Z 2026-10-25T01:30:00Z 2026-10-25T02:30:00Z
            0 30 * * * *            | Europe/Oslo             | 2026-03-29T00:00:00Z   | 2026-03-29T00:30:00Z 2026-03-29T01:30:00Z
            1.01:00:00              | UTC                     | 2026-01-31T08:00:00Z   | 2026-02-01T09:00:00Z
            90s                     | UTC                     | 2026-01-31T08:00:00Z   | 2026-01-31T08:01:30Z
            """)
    void itsOccurrencesAreAzures(String text, String zone, Instant from, String expected) {
        Schedule schedule = Schedule.parse(text, zone);
        List<String> times = List.of(expected.split(" "));

        assertThat(Stream.iterate(schedule.after(from), schedule::after)
                        .limit(times.size())
                        .map(Instant::toString))
                .isEqualTo(times);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 24 * * *  | UTC  | has '24' for its hour, which must be from 0 to 23
            0 0 0 ? * MON | UTC  | has '?' for its day of the month
            0 0 0 30 2 *  | UTC  | names a day that no year has
            * * * *       | UTC  | five or six fields
            00:00:00      | UTC  | shorter than a second
            0 0 0 * * *   | Mars | unknown time zone 'Mars'
            """)
    void aMistakeIsNamed(String text, String zone, String message) {
        assertThatThrownBy(() -> Schedule.parse(text, zone))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theJdkKnowsEveryZoneThatWindowsNames() {
        assertThat(ZoneId.getAvailableZoneIds())
                .containsAll(
                        Zones.ofWindows().values().stream().map(String::valueOf).toList());
    }
}
