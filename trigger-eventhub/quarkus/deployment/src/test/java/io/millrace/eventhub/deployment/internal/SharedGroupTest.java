package io.millrace.eventhub.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.EventHubTrigger;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Singleton;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SharedGroupTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = Hubs.app(Rivals.class)
            .assertException(failure -> assertThat(failure)
                    .hasMessageContainingAll("mistake", "first and second", "another consumerGroup"));

    @Singleton
    static class Rivals {
        @EventHubTrigger("readings")
        void first(String text) {}

        @EventHubTrigger(value = "Readings", consumerGroup = "$default")
        void second(String text) {}
    }

    @Test
    void twoFunctionsOnOneGroupFailTheBuildByName() {
        throw new AssertionError("The app should not have started");
    }
}
