package io.millrace.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.access.internal.Settings;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.JournaledApp;
import io.millrace.testing.internal.Postgres;
import io.millrace.testing.internal.Tunnel;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Plain inserts into a table with no unique key, on real processes and a real PostgreSQL. */
@Tag("tools")
class DatabaseTest extends Deployment {
    private static final int ROWS = 6000;

    private Postgres database;
    private Tunnel toDatabase;

    @BeforeEach
    void startAll() throws IOException {
        startHub("events:2", "results:3");
        database = usePostgres();
        database.execute(
                "CREATE TABLE bodies (body text CONSTRAINT good CHECK (body <> 'bad')); CREATE TABLE seen (body text)");
        toDatabase = owned(Tunnel.to(database.port()));
    }

    /** The store is in the same database, so the outage takes both. */
    @Test
    void batchesThroughAKillAFreezeCutConnectionsAndAnOutage() throws IOException {
        send(bodies(), "events");
        Child killed = start("batches");
        awaitMoreRows();
        killed.close();
        Child frozen = start("batches");
        awaitMoreRows();
        // Its transactions wait for this lock, so they are open when it freezes.
        try (Connection lock = lockTheTable()) {
            eventually(() -> database.ask("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0);
            frozen.signal("STOP");
            lock.rollback();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        start("batches");
        awaitMoreRows();
        frozen.signal("CONT");
        awaitMoreRows();
        toDatabase.cut(false);
        awaitMoreRows();
        database.close();
        database.start();

        assertEachOnce(ROWS);
    }

    @Test
    void theElementsOfAnEventThroughAKillWithALetterThatIsRedrivenAndARewind() throws IOException {
        storage = "file:" + folder.resolve("storage");
        for (int half = 0; half < 2; half++) {
            assertThat(run(
                                    bodies().skip(half * ROWS / 2)
                                                    .limit(ROWS / 2)
                                                    .collect(joining("\r\n"))
                                            + (half == 0 ? "\nbad" : ""),
                                    "send",
                                    "events",
                                    "--binary")
                            .exitCode())
                    .isZero();
        }
        Child killed = start("envelopes");
        awaitMoreRows();
        killed.close();
        Child app = start("envelopes");
        assertEachOnce(ROWS);

        assertThat(JSON.readTree(millrace("dead-letters", "show", "envelopes"))
                        .path("body")
                        .asText())
                .isEqualTo("bad");
        database.execute("ALTER TABLE bodies DROP CONSTRAINT good");
        assertThat(millrace("dead-letters", "redrive", "envelopes", "--yes")).contains("1 succeeded");
        assertEachOnce(ROWS + 1);

        millrace("rewind", "envelopes", "--to", "start", "--yes");
        eventually(() -> database.ask("SELECT count(*) FROM seen") == 2 * (ROWS + 1));
        assertThat(database.ask("SELECT count(*) FROM bodies")).isEqualTo(2 * (ROWS + 1));
        app.terminate();
    }

    /** A trigger that runs in the commit holds it until the connection is gone, so the app hears a failure for what has been committed. */
    @Test
    void entitiesWhoseCommitIsInDoubtAndThenAMoveToAnotherStore() throws IOException, SQLException {
        String inPostgres = storage;
        storage = "file:" + folder.resolve("storage");
        database.execute("""
                CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END';
                CREATE CONSTRAINT TRIGGER held AFTER INSERT ON bodies INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hold()""");
        send(
                IntStream.range(0, 200).mapToObj(n -> "{\"key\":%d,\"n\":%d}".formatted(n % 5, n)),
                "events",
                "--key-field",
                "key");
        Child app;
        try (Connection lock = DriverManager.getConnection(database.url());
                Statement statement = lock.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(1)");
            app = start("entities");
            eventually(() -> database.ask("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0);
            toDatabase.cut(true);
        }
        eventually(() -> database.ask("SELECT count(*) FROM bodies") > 0);
        toDatabase.cut(false);
        assertEachOnce(200);

        variables.put("MILLRACE_TARGET_STORAGE", inPostgres);
        assertThat(run("", "storage", "copy", "--yes").output()).contains("An instance is running");
        app.terminate();
        millrace("storage", "copy", "--yes");
        storage = inPostgres;
        send(Stream.of("one more"), "events");
        start("entities");
        assertEachOnce(201);
    }

    private static Stream<String> bodies() {
        return IntStream.range(0, ROWS).mapToObj(Integer::toString);
    }

    private Child start(String function) {
        return app(JournaledApp.startFrom(
                JournaledApp.JAR_WITH_JDBC,
                function,
                connection,
                storage,
                Map.of(
                        "QUARKUS_DATASOURCE_JDBC_URL",
                        database.url().replace(":" + database.port(), ":" + toDatabase.port),
                        "MILLRACE_FUNCTIONS_SEEN_ENABLED",
                        "true",
                        Settings.variable("millrace.functions." + function + ".rate-limit"),
                        function.equals("batches") ? "300" : "1500")));
    }

    private Connection lockTheTable() throws SQLException {
        Connection connection = DriverManager.getConnection(database.url());
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("LOCK TABLE bodies");
        }
        return connection;
    }

    private void awaitMoreRows() {
        long before = database.ask("SELECT count(*) FROM bodies");
        eventually(() -> database.ask("SELECT count(*) FROM bodies") > before);
    }

    private void assertEachOnce(int rows) {
        eventually(() -> database.ask("SELECT count(DISTINCT body) FROM seen") == rows);
        eventually(() -> JSON.readTree(millrace("status", "--json"))
                .path("functions")
                .valueStream()
                .allMatch(function -> function.path("backlog").asLong(-1) == 0));
        assertThat(database.ask("SELECT count(*) FROM bodies")).as("rows").isEqualTo(rows);
        assertThat(database.ask("SELECT count(*) FROM seen")).as("outputs").isEqualTo(rows);
    }
}
