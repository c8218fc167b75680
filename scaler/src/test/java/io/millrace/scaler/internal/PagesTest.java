package io.millrace.scaler.internal;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.not;

import io.millrace.amqp.internal.EventLoop;
import io.millrace.console.internal.ConsolePages;
import io.millrace.console.internal.Listening;
import io.millrace.console.internal.overview.Observer;
import io.millrace.scaler.internal.view.ScalerPages;
import io.millrace.scaler.internal.view.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PagesTest {
    @AutoClose
    final EventLoop loop = new EventLoop();

    @Test
    void kedaAndPrometheusGetNoCountUntilThereIsOneAndNothingCanBeChanged() throws Exception {
        FakeApp app = new FakeApp(4);
        int port = serve(app.scaler::snapshot);
        given().port(port).get("/instances").then().statusCode(503);
        given().port(port).get("/metrics").then().body(not(containsString("instances_wanted{")));

        app.ledger.pause("work");
        app.last[1] = 6;
        app.runFor(2);

        given().port(port).get("/instances").then().statusCode(200).body("instances", equalTo(0));
        given().port(port)
                .get("/metrics")
                .then()
                .body(containsString("millrace_scaler_backlog_events{app=\"app\",function=\"work\"} 7.0\n"));
        given().port(port).post("/instances").then().statusCode(405);
    }

    @Test
    void whatOthersWroteStaysText() throws Exception {
        Snapshot hostile = new Snapshot("<script>\"\n", true, OptionalInt.of(1), "<img src=x>", true, List.of());
        int port = serve(() -> hostile);
        assertThat(given().port(port).get("/metrics").asString()).contains("{app=\"<script>\\\"\\n\"} 1");
    }

    private int serve(Supplier<Snapshot> latest) throws IOException {
        return Listening.serve(
                loop.vertx(),
                "127.0.0.1",
                0,
                new ScalerPages(latest, new ConsolePages(new Observer(), Optional.empty())));
    }
}
