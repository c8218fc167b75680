package io.millrace.store.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.store.Entry;
import io.millrace.store.Store;
import io.millrace.store.internal.IndexedStore;
import io.millrace.store.internal.MemoryStore;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class IndexFormatTest {
    @Test
    void aFolderIsListedByItsIndexInTheFirstFormat() throws IOException {
        Properties golden = new Properties();
        golden.load(new StringReader(Files.readString(Path.of("src/test/resources/golden/index-1.properties"))));
        Store plain = new MemoryStore(InstantSource.system());
        String folder = "host/hub/group/ownership/";
        plain.create(
                "_millrace/index/" + folder + "names",
                golden.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, golden::getProperty)),
                new byte[0]);
        for (String name : List.of("0", "a b,c", "not in the index")) {
            plain.create(folder + name, Map.of(), new byte[0]);
        }

        assertThat(new IndexedStore(plain, () -> true, Runnable::run).list(folder))
                .extracting(Entry::name)
                .containsExactly(folder + "0", folder + "a b,c");
    }
}
