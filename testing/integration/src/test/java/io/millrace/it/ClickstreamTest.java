package io.millrace.it;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.host.internal.env.Timings;
import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Postgres;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("tools")
class ClickstreamTest extends Deployment {
    private static final String ROWS = "SELECT count(*) FROM clicks";
    private static final int ROUND = 20_000;

    private int sent;

    @Test
    void eachClickHasExactlyOneRowAfterKillsAndADatabaseRestart() throws IOException {
        startHub("clicks:4");
        Postgres database = owned(new Postgres(folder));
        Supplier<Child> start = () -> startApp(
                "examples/clickstream",
                Map.of("QUARKUS_DATASOURCE_JDBC_URL", database.url(), Timings.QUICK_VARIABLE, ""));

        // A kill that lands just after a checkpoint repeats nothing, and so shows nothing.
        for (int kills = 0, repeating = 0; repeating < 2; kills++) {
            assertThat(kills)
                    .as("kills that were needed for two to leave rows past the checkpoint")
                    .isLessThan(8);
            sendClicks();
            Child doomed = start.get();
            eventually(() -> database.ask(ROWS) > sent - ROUND);
            doomed.close();
            repeating += status().path("backlog").asLong() > sent - database.ask(ROWS) ? 1 : 0;
        }
        Child survivor = start.get();
        survivor.awaitLine("load runs on 4 of 4");
        eventually(() -> database.ask(ROWS) == sent);
        database.close();
        sendClicks();
        send(Stream.of("{\"visitor\":\"no page\"}"), "clicks");
        survivor.awaitLine("PSQLException");
        given().baseUri("http://127.0.0.1")
                .port(portOf(survivor))
                .get("/q/health/ready")
                .then()
                .statusCode(200);
        database.start();

        awaitNoBacklog();
        assertThat(database.ask(ROWS)).isEqualTo(sent);
        assertThat(database.ask("SELECT count(DISTINCT page) FROM clicks")).isEqualTo(sent);
        assertThat(millrace("dead-letters", "list", "load")).contains("1 dead letter", "not-null");
    }

    private void sendClicks() {
        send(
                IntStream.range(sent, sent + ROUND)
                        .mapToObj(n -> "{\"visitor\":\"v-%d\",\"page\":\"/%d\"}".formatted(n % 100, n)),
                "clicks");
        sent += ROUND;
    }
}
