package io.millrace.eventhub.deployment.internal;

import static io.restassured.RestAssured.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CreationFailureTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = Hubs.app(Fragile.class, Settings.class, BrokenForGood.class, Table.class);

    static final class Settings {
        static volatile boolean mended;
    }

    @ApplicationScoped
    static class Fragile {
        @PostConstruct
        void connect() {
            if (!Settings.mended) {
                throw new IllegalStateException("No licence");
            }
        }

        @EventHubTrigger("in")
        @EventHubOutput("out")
        String fragile(String text) {
            return text;
        }
    }

    static final class Table {
        static final int SIZE = Integer.parseInt("many");
    }

    @Singleton
    static class BrokenForGood {
        static final int SIZE = Table.SIZE;

        @EventHubTrigger("never")
        void broken(String text) {}
    }

    @Inject
    Hubs hubs;

    @Test
    void aFunctionThatCannotBeCreatedIsNotReadyAndConsumesNothing() throws IOException {
        hubs.send("in", null, Collections.nCopies(50, "event").toArray(String[]::new));
        hubs.send("never", null, "event");

        await().untilAsserted(() -> get("/q/health/ready")
                .then()
                .statusCode(503)
                .body(
                        containsString("Fragile cannot be created"),
                        org.hamcrest.Matchers.not(containsString("No licence")),
                        containsString("BrokenForGood cannot be created")));
        get("/q/health/live").then().statusCode(200);
        get("/q/health/well").then().statusCode(503);
        assertThat(hubs.store().list("localhost/")).isEmpty();

        Settings.mended = true;

        assertThat(hubs.awaitBodies("out", 50)).hasSize(50);
        assertThat(hubs.store().list("localhost/never/")).isEmpty();
    }
}
