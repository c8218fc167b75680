package io.millrace.testing.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.FleetHistory.Checkpointed;
import io.millrace.testing.internal.FleetHistory.Trouble;
import io.millrace.testing.internal.Journal.Handled;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each case is one partition of three events. Calls are ten microseconds apart from 0, and take five. */
class FleetHistoryTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 1 2   | 2@90      |    |
            0 1 1 2 | 0@9 2@90  | 16 |
            0 1 1 2 | 0@9 2@90  |    | Promise 2: event 0/1 was repeated
            0 2     | 2@90      |    | Promise 1: event 0/1 was checkpointed before
            0 1 2   | 2@12      |    | Promise 1: event 0/1 was checkpointed before
            0 1     | 1@90      |    | Promise 1: event 0/2 and those after it
            0 1 1 2 | 1@16 2@90 | 16 | Promise 3: event 0/1
            0 1 2   | 2@80 1@90 |    | Promise 4: event 0/1
            0 2 1   | 2@90      |    | Promise 5: event 0/2
            """)
    void eachBrokenPromiseIsNamedAndARepeatAfterACrashIsNot(
            String called, String stored, Long crash, String violation) {
        List<Handled> calls = new ArrayList<>();
        for (String number : called.split(" ", -1)) {
            calls.add(new Handled(1, "0", Long.parseLong(number), 10L * calls.size(), 10L * calls.size() + 5));
        }
        List<Checkpointed> checkpoints = Stream.of(stored.split(" "))
                .map(each -> each.split("@"))
                .map(parts -> new Checkpointed(
                        "0", Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[1])))
                .toList();
        List<Trouble> troubles = crash == null ? List.of() : List.of(new Trouble(crash, crash));

        List<String> found = new FleetHistory(new Journals(calls), checkpoints, troubles).violations(Map.of("0", 3L));

        if (violation == null) {
            assertThat(found).isEmpty();
        } else {
            assertThat(found).anyMatch(line -> line.startsWith(violation));
        }
    }
}
