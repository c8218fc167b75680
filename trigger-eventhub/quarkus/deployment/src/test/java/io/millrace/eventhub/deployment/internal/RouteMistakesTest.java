package io.millrace.eventhub.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.millrace.api.EventHubTrigger;
import io.millrace.api.ExactlyOnce;
import io.millrace.api.Ordering;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.transaction.Transactional;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RouteMistakesTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = new QuarkusUnitTest()
            .withApplicationRoot(jar -> jar.addClasses(Wrong.class))
            .assertException(failure -> assertThat(failure.getMessage())
                    .contains(
                            "noValue() has the condition 'property:type'. Write property:NAME=VALUE",
                            "badSplit() splits at 'records'. Write a JSON pointer",
                            "twin() has the same 'when' as an earlier method",
                            "unordered() is one function with first(), but differs from it in 'ordering'",
                            "batch() takes a list, but shares its events' order",
                            "spared() is @ExactlyOnce and @Transactional, which needs receipts in its database. Add the dependency io.millrace:millrace-jdbc",
                            "spared() is @ExactlyOnce, but could commit a call that fails",
                            "spared() is @ExactlyOnce, but begins no transaction. Remove SUPPORTS"));

    static class Wrong {
        @EventHubTrigger(value = "a", when = "property:type")
        void noValue(String body) {}

        @EventHubTrigger(value = "b", split = "records")
        void badSplit(String body) {}

        @EventHubTrigger(value = "c", when = "property:type=1")
        void first(String body) {}

        @EventHubTrigger(value = "c", when = "property:type=1")
        void twin(String body) {}

        @EventHubTrigger(value = "c", when = "property:type=2", ordering = Ordering.NONE)
        void unordered(String body) {}

        @EventHubTrigger(value = "c", when = "property:type=3")
        void batch(List<String> bodies) {}

        @ExactlyOnce
        @Transactional(value = Transactional.TxType.SUPPORTS, dontRollbackOn = IllegalStateException.class)
        @EventHubTrigger("d")
        void spared(String body) {}
    }

    @Test
    void theBuildFails() {
        fail("The build should have failed");
    }
}
