package io.millrace.eventhub.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Invocation;
import io.millrace.api.Ordering;
import io.millrace.api.Output;
import io.millrace.api.ProvidedBy;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SignatureMistakesTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = new QuarkusUnitTest()
            .withApplicationRoot(jar -> jar.addClasses(Wrong.class, NoBean.class, Elsewhere.class))
            .assertException(failure -> assertThat(failure.getMessage()
                            .lines()
                            .filter(line -> line.startsWith("  - "))
                            .map(line -> line.substring(line.indexOf('$') + 1)))
                    .zipSatisfy(
                            List.of(
                                    "NoBean.orphan() is not in a bean's own class. Move it",
                                    "Wrong.badKey() has the key 'sensor'. Write system:NAME",
                                    "Wrong.badName() is named 'Bad.Name', which",
                                    "Wrong.dropped() returns java.lang.String, which would be dropped. Give",
                                    "Wrong.hidden() is private or static",
                                    "Wrong.missingExtension() uses @SignatureMistakesTest$Elsewhere, whose extension is missing. Add the dependency io.millrace:millrace-elsewhere.",
                                    "Wrong.noInput() has no parameter for its events. Give it exactly one",
                                    "Wrong.noResult() has an output annotation but returns nothing. Return",
                                    "Wrong.noTrigger() has an output but no trigger",
                                    "Wrong.rawList() takes java.util.List, which does not say what a body is. Name",
                                    "Wrong.stream() returns java.util.stream.Stream<java.lang.String>, which is no form of result. Return",
                                    "is named 'twin', as",
                                    "Wrong.twoInputs() has 2 parameters that could take its events",
                                    "Wrong.unboundOutput() has an Output as parameter 2 that goes nowhere. Give",
                                    "Wrong.unusedKey() has a key but does not order by it. Add ordering",
                                    "Wrong.wrongEvent() takes CDI's Event. Import io.millrace.api.Event"),
                            (mistake, expected) -> assertThat(mistake).contains(expected)));

    @ProvidedBy("millrace-elsewhere")
    @Retention(RetentionPolicy.RUNTIME)
    @interface Elsewhere {}

    abstract static class NoBean {
        @EventHubTrigger("a")
        void orphan(String text) {}
    }

    @Singleton
    @SuppressWarnings({"unused", "rawtypes"})
    static class Wrong {
        @EventHubTrigger(value = "a", ordering = Ordering.KEY, key = "sensor")
        void badKey(String text) {}

        @EventHubTrigger(value = "a", name = "Bad.Name")
        void badName(String text) {}

        @EventHubTrigger("a")
        String dropped(String text) {
            return text;
        }

        @EventHubTrigger("a")
        private void hidden(String text) {}

        @Elsewhere
        void missingExtension(String text) {}

        @EventHubTrigger("a")
        void noInput(Invocation invocation) {}

        @EventHubTrigger("a")
        @EventHubOutput("b")
        void noResult(String text) {}

        @EventHubOutput("b")
        String noTrigger(String text) {
            return text;
        }

        @EventHubTrigger("a")
        void rawList(List events) {}

        @EventHubTrigger("a")
        @EventHubOutput("b")
        Stream<String> stream(String text) {
            return Stream.of(text);
        }

        @EventHubTrigger("a")
        void twin(String text) {}

        @EventHubTrigger("b")
        void twin(byte[] bytes) {}

        @EventHubTrigger("a")
        void twoInputs(String text, Integer number) {}

        @EventHubTrigger("a")
        void unboundOutput(String text, Output<String> output) {}

        @EventHubTrigger(value = "a", key = "property:sensor")
        void unusedKey(String text) {}

        @EventHubTrigger("a")
        void wrongEvent(Event<String> event) {}
    }

    @Test
    void theBuildFailsWithEveryMistakeAndItsFix() {
        throw new AssertionError("The build should have failed");
    }
}
