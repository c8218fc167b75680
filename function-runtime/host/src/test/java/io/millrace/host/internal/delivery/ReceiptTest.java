package io.millrace.host.internal.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReceiptTest {
    @Test
    void theFirstFormatAddsItsEventsToThoseThatAreFinished() throws IOException {
        Commit.Input applied = Receipt.applied(List.of(golden()), position(2));

        assertThat(applied.progress().finished()).containsExactly(5L, 9L, 11L, 11L);
        assertThat(applied.marks().elements()).isEqualTo(Map.of(12L, List.of(0L, 4L, 7L, 7L)));
        assertThat(golden().letters()).containsExactly("0-1-5");
        assertThat(golden().outputs()).containsExactly(new byte[] {0, 1});
    }

    @Test
    void afterARewindItsEventsRunAgain() throws IOException {
        assertThat(Receipt.applied(List.of(golden()), position(3))).isEqualTo(position(3));
    }

    private static Receipt golden() throws IOException {
        return Records.read(
                "golden", Files.readAllBytes(Path.of("src/test/resources/golden/receipt-1.json")), Receipt.class);
    }

    private static Commit.Input position(int generation) {
        Checkpoint prefix = Checkpoint.after(3, "3")
                .with(new Checkpoint.Lineage(Optional.empty(), generation, 0, 0, Optional.empty()));
        return new Commit.Input(
                Commit.Progress.of(prefix, List.of(6L, 8L, 11L, 11L), List.of()),
                Commit.Marks.NONE.withElements(Map.of(12L, List.of(4L, 4L, 7L, 7L))));
    }
}
