package io.millrace.jdbc.internal;

import io.millrace.common.internal.Problem;
import io.millrace.engine.internal.call.Blocked;
import io.millrace.host.internal.delivery.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Each transaction holds its partition's owner row {@code FOR SHARE}, so a change of owner waits for those that have begun, and refuses all others.
 *
 * <p>It also holds a shared advisory lock, which excludes nobody. By that its session can be found and ended, should its process freeze.
 */
record PostgresReceipts(Sql sql) implements Database {
    private static final String WRITE = """
            INSERT INTO millrace_receipts_v1
            SELECT partition, owner, ?, ? FROM millrace_owners_v1
            WHERE partition = ? AND owner = ? AND pg_advisory_xact_lock_shared(?, ?) IS NOT NULL FOR SHARE""";
    private static final String END_SESSIONS = """
            SELECT pg_terminate_backend(pid) FROM pg_locks
            WHERE locktype = 'advisory' AND objsubid = 2 AND classid::bigint = ? AND objid::bigint BETWEEN ? AND ?
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""";
    private static final String TAKE = """
            INSERT INTO millrace_owners_v1 AS stored VALUES (?, ?)
            ON CONFLICT (partition) DO UPDATE SET owner = excluded.owner WHERE stored.owner = ?
            RETURNING owner""";
    /** It waits for the transaction that has written this number, and leaves an empty receipt if that was rolled back. */
    private static final String DECIDE = """
            INSERT INTO millrace_receipts_v1 VALUES (?, ?, ?, NULL)
            ON CONFLICT (partition, owner, number) DO UPDATE SET number = excluded.number
            RETURNING receipt IS NOT NULL""";
    /** A statement that still sees us as the owner cannot see a successor's receipts. */
    private static final String FORGET = """
            DELETE FROM millrace_receipts_v1 receipts USING millrace_owners_v1 owners
            WHERE owners.partition = ? AND owners.owner = ? AND receipts.partition = owners.partition
            AND (receipts.owner <> owners.owner OR number < ?)""";

    @Override
    public String ownerOf(String partition) throws SQLException {
        try (Connection connection = sql.source().getConnection()) {
            String product = connection.getMetaData().getDatabaseProductName();
            if (!product.equals("PostgreSQL")) {
                throw new Problem.Refusal(
                        "Its transactions cannot take effect once in %s. Use PostgreSQL, or remove @ExactlyOnce and make its writes idempotent."
                                .formatted(product));
            }
        }
        // Either table may be the one that is missing.
        return sql
                .query(
                        "SELECT owner, (SELECT 1 FROM millrace_receipts_v1 LIMIT 0) FROM millrace_owners_v1 WHERE partition = ?",
                        row -> row.getString(1),
                        partition)
                .stream()
                .findFirst()
                .orElse("");
    }

    @Override
    public boolean take(Tenure ours, String former) throws SQLException {
        sql.gives(END_SESSIONS, tag(former), 0, Integer.MAX_VALUE);
        return sql.gives(TAKE, ours.partition(), ours.owner(), former);
    }

    @Override
    public SortedMap<Long, byte[]> receipts(Tenure of) throws SQLException {
        SortedMap<Long, byte[]> all = new TreeMap<>();
        sql.query(
                        "SELECT number, receipt FROM millrace_receipts_v1 WHERE partition = ? AND owner = ? AND receipt IS NOT NULL",
                        row -> Map.entry(row.getLong(1), row.getBytes(2)),
                        of.partition(),
                        of.owner())
                .forEach(receipt -> all.put(receipt.getKey(), receipt.getValue()));
        return all;
    }

    @Override
    public boolean write(Tenure ours, long number, byte[] receipt) throws SQLException {
        try (Connection connection = sql.source().getConnection()) {
            if (connection.getAutoCommit()) {
                throw new Blocked(
                        "The data source does not join transactions. Remove quarkus.datasource.jdbc.transactions=disabled.",
                        null);
            }
            try (PreparedStatement write = Sql.prepare(
                    connection,
                    WRITE,
                    number,
                    receipt,
                    ours.partition(),
                    ours.owner(),
                    tag(ours.owner()),
                    tag(number))) {
                return write.executeUpdate() == 1;
            }
        } catch (SQLException failure) {
            if (Sql.NO_SUCH_TABLE.equals(failure.getSQLState())) {
                // The next owner makes it again.
                return false;
            }
            throw failure;
        }
    }

    @Override
    public void rewrite(Tenure ours, long number, byte[] receipt) throws SQLException {
        sql.gives(
                "UPDATE millrace_receipts_v1 SET receipt = ? WHERE partition = ? AND owner = ? AND number = ?",
                receipt,
                ours.partition(),
                ours.owner(),
                number);
    }

    @Override
    public boolean wasCommitted(Tenure ours, long number) throws SQLException {
        sql.gives(END_SESSIONS, tag(ours.owner()), tag(number), tag(number));
        return sql.query(DECIDE, row -> row.getBoolean(1), ours.partition(), ours.owner(), number)
                .getFirst();
    }

    @Override
    public void forget(Tenure ours, long below) throws SQLException {
        sql.gives(FORGET, ours.partition(), ours.owner(), below);
    }

    /** Half of an advisory lock's key. The server shows those without a sign. */
    private static int tag(Object value) {
        return value.hashCode() & Integer.MAX_VALUE;
    }
}
