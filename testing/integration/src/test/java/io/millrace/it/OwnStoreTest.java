package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.store.Store;
import io.millrace.store.StoreProvider;
import io.millrace.store.contract.StoreContract;
import io.millrace.store.internal.Stores;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The example of docs/own-store.md, loaded as the command line would load it. */
class OwnStoreTest extends StoreContract {
    @TempDir
    static Path classes;

    @BeforeAll
    static void compile() throws IOException {
        String page = Files.readString(Path.of(Child.inProject("docs/own-store.md")));
        Path source = Files.writeString(
                classes.resolve("MemoryProvider.java"), page.replaceFirst("(?s).*?```java\n(.*?)```.*", "$1"));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        Files.writeString(
                Files.createDirectories(classes.resolve("META-INF/services")).resolve(StoreProvider.class.getName()),
                "MemoryProvider");
    }

    @Override
    protected Store emptyStore() {
        return Stores.open(
                Settings.of(Map.of("MILLRACE_STORAGE", "memory:", "MILLRACE_STORAGE_PROVIDERS", classes.toString())),
                Access.DEFAULT);
    }
}
