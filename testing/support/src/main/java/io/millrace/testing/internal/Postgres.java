package io.millrace.testing.internal;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback. */
public final class Postgres implements AutoCloseable {
    private final Path data;
    private final int port;
    private Child server;

    public Postgres(Path folder) throws IOException {
        port = freePort();
        data = folder.resolve("postgres");
        command(
                        "initdb",
                        "--auth=trust",
                        "--username=test",
                        "--no-sync",
                        "--encoding=UTF8",
                        "--locale=C",
                        "-D",
                        data.toString())
                .succeeded();
        start();
    }

    public int port() {
        return port;
    }

    /** Runs statements that must succeed. */
    public void execute(String sql) {
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=test";
    }

    public void start() {
        server = command("postgres", "-D", data.toString(), "-h", "127.0.0.1", "-p", Integer.toString(port), "-k", "");
        server.awaitLine("ready to accept connections");
    }

    /** The first column of a query's one row; -1 while the table or the server is not there. */
    public long ask(String query) {
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException notYet) {
            return -1;
        }
    }

    /** As a crash would, so that the next start has to recover. */
    @Override
    public void close() {
        server.signal("QUIT");
        server.awaitExit();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** It refuses to run as root, so for root it runs in a namespace where that user has another number. */
    private static Child command(String... words) {
        Stream<String> prefix = System.getProperty("user.name").equals("root")
                ? Stream.of("unshare", "--user", "--map-user=1000", "--map-group=1000")
                : Stream.empty();
        return Child.start(Map.of(), Stream.concat(prefix, Stream.of(words)).toList());
    }
}
