package io.millrace.jdbc.internal;

import io.millrace.common.internal.Problem;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;

/** Runs single statements. Outside a transaction, it makes the tables if a statement finds them missing. */
record Sql(DataSource source, Tables tables) {
    static final String NO_SUCH_TABLE = "42P01";

    private static final String NOT_ALLOWED = "42501";
    /** What the loser of a race to make a table hears. */
    private static final Set<String> MADE_MEANWHILE = Set.of("23505", "42P07", "42710");

    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** A statement that has rows, or none. */
    <T> List<T> query(String statement, Reader<T> reader, Object... values) throws SQLException {
        try (Connection connection = source.getConnection()) {
            try {
                return query(connection, statement, reader, values);
            } catch (SQLException failure) {
                if (!NO_SUCH_TABLE.equals(failure.getSQLState())) {
                    throw failure;
                }
                makeTables(connection);
                return query(connection, statement, reader, values);
            }
        }
    }

    /** Whether a statement gave any row. */
    boolean gives(String statement, Object... values) throws SQLException {
        return !query(statement, row -> true, values).isEmpty();
    }

    /** Should it throw, the statement is closed with its connection. */
    static PreparedStatement prepare(Connection connection, String statement, Object... values) throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(statement);
        for (int i = 0; i < values.length; i++) {
            prepared.setObject(i + 1, values[i]);
        }
        return prepared;
    }

    private static <T> List<T> query(Connection connection, String statement, Reader<T> reader, Object... values)
            throws SQLException {
        try (PreparedStatement prepared = prepare(connection, statement, values)) {
            List<T> found = new ArrayList<>();
            if (prepared.execute()) {
                try (ResultSet rows = prepared.getResultSet()) {
                    while (rows.next()) {
                        found.add(reader.read(rows));
                    }
                }
            }
            return found;
        }
    }

    private void makeTables(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(tables.ddl());
        } catch (SQLException failure) {
            if (NOT_ALLOWED.equals(failure.getSQLState())) {
                throw new NoTables();
            }
            if (!MADE_MEANWHILE.contains(String.valueOf(failure.getSQLState()))) {
                throw failure;
            }
        }
    }

    private static final class NoTables extends SQLException implements Problem.Explained {
        NoTables() {
            super(
                    "Millrace's tables are missing from the database, and this user may not make them. Have its owner run what 'millrace storage ddl' prints.");
        }
    }
}
