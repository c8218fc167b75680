package io.millrace.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalConnectionFactoryConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import io.millrace.store.internal.Stores;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/** A JDBC URL, with its parameters taken off. The driver logs a URL that it cannot read, so it must never get one with a password. */
record Address(String url, Map<String, String> parameters) {
    private static final Pattern FORM = Pattern.compile("(jdbc:postgresql://[\\w.,:\\[\\]-]+/[\\w.%$-]+)(?:\\?(.*))?");
    private static final Pattern PRODUCT = Pattern.compile("jdbc:(\\w+):.*");
    /** The driver's own default is to wait for ever. */
    private static final Map<String, String> DEFAULTS = Map.of("socketTimeout", "30", "ApplicationName", "millrace");

    private static final int MOST_CONNECTIONS = 16;

    static Address parse(String text) {
        Matcher product = PRODUCT.matcher(text);
        if (product.matches() && !product.group(1).equals("postgresql")) {
            throw new IllegalArgumentException(
                    "%s is for %s, but the only database that Millrace supports is PostgreSQL."
                            .formatted(Stores.SETTING, product.group(1)));
        }
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw malformed();
        }
        Map<String, String> parameters = new HashMap<>(DEFAULTS);
        for (String pair : requireNonNullElse(form.group(2), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            try {
                parameters.put(parts[0], parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
            } catch (IllegalArgumentException quotesTheValue) {
                throw malformed();
            }
        }
        parameters.remove("");
        return new Address(form.group(1), parameters);
    }

    /** It connects only when it is first used, and closes connections that are idle. */
    DataSource pool() {
        try {
            return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                    .connectionPoolConfiguration(pool -> pool.maxSize(MOST_CONNECTIONS)
                            .acquisitionTimeout(Duration.ofSeconds(15))
                            .reapTimeout(Duration.ofSeconds(30))
                            .exceptionSorter(failure ->
                                    String.valueOf(failure.getSQLState()).matches("08.*|57P.*|25006"))
                            .connectionFactoryConfiguration(this::configure)));
        } catch (SQLException noPool) {
            throw new IllegalStateException(noPool);
        }
    }

    @Override
    public String toString() {
        return "the PostgreSQL database " + url.substring(url.indexOf("//") + 2);
    }

    private AgroalConnectionFactoryConfigurationSupplier configure(
            AgroalConnectionFactoryConfigurationSupplier connections) {
        parameters.forEach((name, value) -> {
            switch (name) {
                case "user" -> connections.principal(new NamePrincipal(value));
                case "password" -> connections.credential(new SimplePassword(value));
                default -> connections.jdbcProperty(name, value);
            }
        });
        // A stricter level would turn a lost race into an error.
        return connections
                .jdbcUrl(url)
                .connectionProviderClass(org.postgresql.Driver.class)
                .jdbcTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException(
                Stores.SETTING
                        + " is not of the form jdbc:postgresql://HOST/DATABASE?user=NAME&password=SECRET, with each value URL-encoded.");
    }
}
