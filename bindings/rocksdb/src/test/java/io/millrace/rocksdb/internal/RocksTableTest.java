package io.millrace.rocksdb.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RocksTableTest {
    @TempDir
    Path folder;

    @Test
    void aScanGivesWhatIsLeftUnderItsPrefixInOrder() throws IOException {
        Table table = new RocksTables().create(folder);
        byte[] large = new byte[100_000];
        table.write(List.of(
                new Cell(bytes(1, -1, 9), large),
                new Cell(bytes(1, -1, 2), large),
                new Cell(bytes(1, -1, 5), large),
                new Cell(bytes(1, -1, 1), large),
                new Cell(bytes(2), bytes())));
        table.write(List.of(new Cell(bytes(1, -1, 5), null)));

        List<byte[]> found = new ArrayList<>();
        table.scan(bytes(1, -1), bytes(1, -1, 2), cell -> found.add(cell.key()));

        assertThat(found).containsExactly(bytes(1, -1, 2), bytes(1, -1, 9));
        assertThat(table.get(bytes(1, -1, 9))).isEqualTo(large);
        assertThat(table.get(bytes(1, -1, 5))).isNull();
        assertThat(table.get(bytes(2))).isEmpty();
        table.delete();
    }

    @Test
    void aDeletedTableFreesItsDiskAndRefusesCalls() throws IOException {
        Table table = new RocksTables().create(folder);

        table.delete();

        assertThat(folder).isEmptyDirectory();
        assertThatIOException().isThrownBy(() -> table.get(bytes(1)));
    }

    @Test
    void onlyTheFilesOfProcessesThatHaveEndedAreRemoved() throws IOException {
        Path ended = Files.createDirectory(folder.resolve("millrace-state-999999999-1"));
        Files.createFile(ended.resolve("000001.sst"));
        Path running = Files.createDirectory(folder.resolve("millrace-state-"
                + ProcessHandle.current().parent().orElseThrow().pid() + "-1"));

        new RocksTables().create(folder).delete();

        assertThat(folder.toFile().listFiles()).containsExactly(running.toFile());
    }

    private static byte[] bytes(int... values) {
        byte[] bytes = new byte[values.length];
        IntStream.range(0, values.length).forEach(i -> bytes[i] = (byte) values[i]);
        return bytes;
    }
}
