package io.millrace.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;

/** Millrace's tables. The last part of each name is its format's version. */
public enum Tables {
    STORE,
    RECEIPTS;

    public String ddl() {
        try (InputStream file =
                requireNonNull(Tables.class.getResourceAsStream(name().toLowerCase(Locale.ROOT) + ".sql"))) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
