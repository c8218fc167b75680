package io.millrace.jdbc.internal;

import io.millrace.common.internal.Failures;
import io.millrace.store.Entry;
import io.millrace.store.Metadata;
import io.millrace.store.Store;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** A record is a row, and each call is one statement. {@code place} names the database for an operator. */
record PostgresStore(Sql sql, String container, String place) implements Store {
    private static final String SELECT =
            "SELECT name, metadata, version, modified FROM millrace_records_v1 WHERE container = ? AND ";
    private static final String IF_MATCHES =
            " WHERE container = ? AND name = ? AND ? IN (version, '" + Entry.ANY_VERSION + "') RETURNING version";

    @Override
    public Optional<Entry> get(String name) throws IOException {
        return query(SELECT + "name = ?", PostgresStore::entry, container, name).stream()
                .findFirst();
    }

    @Override
    public Optional<byte[]> body(String name) throws IOException {
        return query(
                        "SELECT body FROM millrace_records_v1 WHERE container = ? AND name = ?",
                        row -> row.getBytes(1),
                        container,
                        name)
                .stream()
                .findFirst();
    }

    @Override
    public List<Entry> list(String prefix) throws IOException {
        return page(prefix, "", Integer.MAX_VALUE).entries();
    }

    @Override
    public Page page(String folder, String cursor, int most) throws IOException {
        // The character after the slash is a zero.
        String end = folder.substring(0, folder.length() - 1) + "0";
        List<Entry> entries = query(
                SELECT + "name > ? AND name < ? ORDER BY name LIMIT ?",
                PostgresStore::entry,
                container,
                cursor.isEmpty() ? folder : cursor,
                end,
                most);
        return new Page(
                entries,
                entries.size() < most
                        ? Optional.empty()
                        : Optional.of(entries.getLast().name()));
    }

    @Override
    public Optional<String> create(String name, Map<String, String> metadata, byte[] body) throws IOException {
        return write(
                "INSERT INTO millrace_records_v1 VALUES (?, ?, ?, ?, ?, now()) ON CONFLICT DO NOTHING RETURNING version",
                container,
                name,
                pairs(metadata),
                body,
                newVersion());
    }

    @Override
    public Optional<String> update(String name, Map<String, String> metadata, String version) throws IOException {
        return write(
                "UPDATE millrace_records_v1 SET metadata = ?, version = ?, modified = now()" + IF_MATCHES,
                pairs(metadata),
                newVersion(),
                container,
                name,
                version);
    }

    @Override
    public boolean delete(String name, String version) throws IOException {
        return write("DELETE FROM millrace_records_v1" + IF_MATCHES, container, name, version)
                .isPresent();
    }

    @Override
    public List<String> advice() throws IOException {
        return query(
                "SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'off'",
                row ->
                        "PostgreSQL's %s is off, so a crash of the database can undo checkpoints and commits. Turn it on."
                                .formatted(row.getString(1)));
    }

    @Override
    public String toString() {
        return "the container '" + container + "' of " + place;
    }

    private Optional<String> write(String statement, Object... values) throws IOException {
        return query(statement, row -> row.getString(1), values).stream().findFirst();
    }

    private <T> List<T> query(String statement, Sql.Reader<T> reader, Object... values) throws IOException {
        try {
            return sql.query(statement, reader, values);
        } catch (SQLException failure) {
            throw new IOException("Cannot use %s: %s".formatted(place, Failures.message(failure)), failure);
        }
    }

    private static String newVersion() {
        return UUID.randomUUID().toString();
    }

    /** Names and values in turn. */
    private static String[] pairs(Map<String, String> metadata) {
        Metadata.check(metadata);
        return metadata.entrySet().stream()
                .flatMap(field -> Stream.of(field.getKey(), field.getValue()))
                .toArray(String[]::new);
    }

    private static Entry entry(ResultSet row) throws SQLException {
        String[] pairs = (String[]) row.getArray(2).getArray();
        Map<String, String> metadata = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            metadata.put(pairs[i], pairs[i + 1]);
        }
        return new Entry(
                row.getString(1),
                metadata,
                row.getString(3),
                row.getObject(4, OffsetDateTime.class).toInstant());
    }
}
