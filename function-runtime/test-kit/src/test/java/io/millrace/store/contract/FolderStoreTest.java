package io.millrace.store.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.store.Entry;
import io.millrace.store.Store;
import io.millrace.store.internal.FolderStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderStoreTest extends StoreContract {
    @TempDir
    Path folder;

    @Override
    protected Store emptyStore() {
        return new FolderStore(folder.resolve("store"));
    }

    @Test
    void noNameLeavesTheFolder() throws IOException {
        Store store = emptyStore();

        store.create("a/../../escaped", Map.of(), new byte[0]);
        store.create("/escaped", Map.of(), new byte[0]);

        assertThat(folder.toFile().list()).containsExactly("store");
        assertThat(store.list("a/")).extracting(Entry::name).containsExactly("a/../../escaped");
    }

    @Test
    void aFolderInFormatOneStillOpens() throws IOException {
        Store store = new FolderStore(Path.of("src/test/resources/golden/folder-1"));

        assertThat(store.list("a/"))
                .containsExactly(new Entry("a/b", Map.of("value", "1"), "v1", Instant.parse("2026-01-02T03:04:05Z")));
        assertThat(store.body("a/b").orElseThrow()).asString(UTF_8).isEqualTo("body\n");
    }
}
