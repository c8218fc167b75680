package io.millrace.examples.clickstream;

import io.millrace.api.Event;
import io.millrace.api.EventHubTrigger;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;

/** Events may come again after a crash. An event's id is the same each time, so the primary key keeps one row of each. */
@ApplicationScoped
public class ClickLoader {
    private static final String CREATE = """
            CREATE TABLE IF NOT EXISTS clicks (
                id text PRIMARY KEY, visitor text NOT NULL, page text NOT NULL, received timestamptz NOT NULL)""";
    private static final String INSERT = """
            INSERT INTO clicks SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::timestamptz[])
            ON CONFLICT (id) DO NOTHING""";

    private final DataSource database;

    ClickLoader(DataSource database) {
        this.database = database;
    }

    /** If this fails, no event is read, and it is tried again. */
    @PostConstruct
    void createTable() {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(CREATE);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @EventHubTrigger("clicks")
    void load(List<Event<Click>> batch) throws SQLException {
        List<Function<Event<Click>, String>> columns = List.of(
                Event::id,
                event -> event.body().visitor(),
                event -> event.body().page(),
                event -> event.enqueuedTime().toString());
        try (Connection connection = database.getConnection();
                PreparedStatement insert = connection.prepareStatement(INSERT)) {
            for (int i = 0; i < columns.size(); i++) {
                insert.setArray(
                        i + 1,
                        connection.createArrayOf(
                                "text", batch.stream().map(columns.get(i)).toArray()));
            }
            insert.execute();
        } catch (SQLException e) {
            // The settings wait out any SQLException, but no waiting mends bad data or a broken constraint.
            if (String.valueOf(e.getSQLState()).matches("2[23].*")) {
                throw new IllegalArgumentException(e.getMessage());
            }
            throw e;
        }
    }
}
