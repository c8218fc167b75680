package io.millrace.eventhub.deployment.internal;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.host.internal.records.DeadLetter;
import io.quarkus.test.QuarkusUnitTest;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Pattern;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a call that fails leaves in a database, in its dead letter, and on the health pages. */
class FailingCallsTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = Hubs.app(
                    Table.class, Inserts.class, WholeClass.class, Card.class, Unwritable.class)
            .overrideConfigKey("quarkus.datasource.db-kind", "h2")
            .overrideConfigKey("quarkus.datasource.jdbc.url", "jdbc:h2:mem:rows;DB_CLOSE_DELAY=-1")
            .overrideConfigKey("millrace.functions.cards.retry.max-attempts", "unlimited")
            .overrideConfigKey("millrace.functions.batch.batch.max-wait", "1h")
            .overrideConfigKey("millrace.functions.batch.batch.max-size", "8")
            .overrideConfigKey("millrace.functions.batch.retry.abort-on", "java.io.IOException")
            .overrideConfigKey("millrace.functions.later.retry.abort-on", "java.io.IOException")
            .overrideConfigKey("millrace.functions.kept.retry.abort-on", "java.io.IOException")
            .overrideConfigKey("millrace.functions.unwritable.retry.abort-on", "java.lang.IllegalArgumentException");

    record Card(
            @Pattern(regexp = "\\d+", message = "is no number")
            String number) {}

    static class Unwritable {
        public String getValue() {
            throw new UnsupportedOperationException();
        }
    }

    @Singleton
    static class Table {
        private final DataSource database;

        Table(DataSource database) throws SQLException {
            this.database = database;
            try (Connection connection = database.getConnection();
                    Statement create = connection.createStatement()) {
                create.execute("create table if not exists seen (text varchar)");
            }
        }

        void insert(String text) throws SQLException, IOException {
            try (Connection connection = database.getConnection();
                    PreparedStatement insert = connection.prepareStatement("insert into seen values (?)")) {
                insert.setString(1, text);
                insert.execute();
            }
            if (text.endsWith("bad")) {
                throw new IOException("The insert failed", new SQLException("duplicate key"));
            }
        }

        List<String> rows(String prefix) throws SQLException {
            List<String> rows = new ArrayList<>();
            try (Connection connection = database.getConnection();
                    Statement select = connection.createStatement();
                    ResultSet found = select.executeQuery("select text from seen")) {
                while (found.next()) {
                    rows.add(found.getString(1));
                }
            }
            return rows.stream().filter(row -> row.startsWith(prefix)).toList();
        }
    }

    @ApplicationScoped
    static class Inserts {
        @Inject
        Table table;

        @Transactional
        @EventHubTrigger("batch")
        void batch(List<String> texts) throws SQLException, IOException {
            for (String text : texts) {
                table.insert(text);
            }
        }

        @Transactional(dontRollbackOn = IOException.class)
        @EventHubTrigger("kept")
        void kept(String text) throws SQLException, IOException {
            table.insert(text);
        }

        @EventHubTrigger("cards")
        void cards(@Valid Card card) {}
    }

    @Transactional
    @ApplicationScoped
    static class WholeClass {
        @Inject
        Table table;

        @EventHubTrigger("later")
        Uni<Void> later(String text) {
            try {
                table.insert(text);
                return Uni.createFrom().voidItem();
            } catch (SQLException | IOException failure) {
                return Uni.createFrom().failure(failure);
            }
        }

        @EventHubTrigger("unwritable")
        @EventHubOutput("nowhere")
        Unwritable unwritable(String text) throws SQLException, IOException {
            table.insert(text);
            return new Unwritable();
        }
    }

    @Inject
    Hubs hubs;

    @Inject
    Table table;

    @Test
    void aCheckedExceptionRollsBackAndItsDeepestCauseIsShownAndAllAreSearched() throws Exception {
        hubs.send("batch", null, "b1", "b2", "b3", "b4", "b5", "b6", "b7", "b-bad");

        DeadLetter letter = hubs.awaitDeadLetters("batch", 1).getFirst();

        assertThat(table.rows("b")).containsExactly("b1", "b2", "b3", "b4", "b5", "b6", "b7");
        assertThat(letter.error()).isEqualTo("java.sql.SQLException: duplicate key");
        assertThat(List.of("Duplicate KEY", "insert failed"))
                .allMatch(text -> hubs.deadLetters("batch", text).size() == 1);
        assertThat(hubs.deadLetters("batch", "something else")).isEmpty();
    }

    @Test
    void soDoesAFailedUniAndAResultThatCannotBeWrittenUnlessTheUserSaysOtherwise() throws Exception {
        hubs.send("later", null, "l1", "l-bad");
        hubs.send("unwritable", null, "u1");
        hubs.send("kept", null, "k-bad");

        Stream.of("later", "unwritable", "kept").forEach(function -> hubs.awaitDeadLetters(function, 1));

        assertThat(table.rows("l")).containsExactly("l1");
        assertThat(table.rows("u")).isEmpty();
        assertThat(table.rows("k")).containsExactly("k-bad");
    }

    @Test
    void noHealthPageShowsAnEventOrAnExceptionsText() {
        hubs.send("cards", null, "{\"number\":\"secret-4111\"}");

        await().until(() -> get("/q/health/well").asString().contains("cards, partition 0"));

        assertThat(Stream.of("", "/ready", "/live", "/well")
                        .map(page -> get("/q/health" + page).asString()))
                .noneMatch(page -> page.contains("4111") || page.contains("is no number"));
    }
}
