package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.access.internal.Access;
import io.millrace.access.internal.Settings;
import io.millrace.common.internal.Failures;
import io.millrace.jdbc.internal.Tables;
import io.millrace.store.Entry;
import io.millrace.store.Store;
import io.millrace.store.contract.StoreContract;
import io.millrace.store.internal.Stores;
import io.millrace.testing.internal.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("tools")
class PostgresStoreTest extends StoreContract {
    private static Postgres database;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        database = new Postgres(folder);
    }

    @AfterAll
    static void stop() {
        database.close();
    }

    @Override
    protected Store emptyStore() {
        return open(database.url(), UUID.randomUUID().toString());
    }

    @Test
    void theFirstFormatStillOpens() throws IOException {
        database.execute(Files.readString(Path.of("src/test/resources/golden/postgres-1.sql")));
        Store store = open(database.url() + "&currentSchema=golden", "millrace");

        assertThat(store.list("a/"))
                .containsExactly(new Entry(
                        "a/b", Map.of("offset", "7", "ownerid", ""), "v1", Instant.parse("2027-01-02T00:00:00Z")));
        assertThat(store.body("a/b").orElseThrow()).containsExactly(0, -1);
        assertThat(store.update("a/b", Map.of(), "v1")).isPresent();
    }

    @Test
    void aUserWhoMayNotMakeTablesIsToldWhatToRun() throws IOException {
        database.execute("CREATE ROLE guest LOGIN; CREATE SCHEMA locked; GRANT USAGE ON SCHEMA locked TO guest");
        Store store = open(database.url().replace("user=test", "user=guest&currentSchema=locked"), "millrace");
        assertThatThrownBy(() -> store.get("a/b")).hasMessageContaining("millrace storage ddl");

        database.execute("SET search_path = locked;" + Tables.STORE.ddl()
                + "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA locked TO guest");

        assertThat(store.create("a/b", Map.of(), new byte[0])).isPresent();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://127.0.0.1:1/db?user=u&password=hunter2 | Cannot use the PostgreSQL database 127.0.0.1:1/db
            jdbc:postgresql://u:hunter2@127.0.0.1/db                 | is not of the form
            jdbc:postgresql://127.0.0.1/db;password=hunter2          | is not of the form
            jdbc:postgresql://127.0.0.1/db?password=%hunter2         | is not of the form
            jdbc:mysql://127.0.0.1/db?password=hunter2               | is for mysql
            """)
    void noErrorHasThePassword(String url, String expected) {
        assertThatThrownBy(() -> open(url, "millrace").get("a/b"))
                .hasMessageContaining(expected)
                .satisfies(failure -> assertThat(Failures.trace(failure)).doesNotContain("hunter2"));
    }

    private static Store open(String url, String container) {
        return Stores.open(
                Settings.of(Map.of(Stores.SETTING, url, Stores.CONTAINER_SETTING, container)), Access.DEFAULT);
    }
}
