package io.millrace.queue.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.ExactlyOnce;
import io.millrace.api.QueueTrigger;
import io.millrace.api.TimerTrigger;
import io.quarkus.test.QuarkusUnitTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MistakesTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = new QuarkusUnitTest()
            .withApplicationRoot(jar -> jar.addClass(Wrong.class))
            .assertException(failure -> assertThat(failure)
                    .hasMessageContainingAll(
                            "4 mistakes",
                            "list() takes a list, but its trigger has no batches",
                            "once() has state or is @ExactlyOnce, which a queue cannot give it",
                            "text() has a parameter that a timer cannot give",
                            "never() has the schedule '0 0 0 31 4 *', which names a day that no year has"));

    public static class Wrong {
        @QueueTrigger("aaa")
        void list(List<String> messages) {}

        @ExactlyOnce
        @QueueTrigger("bbb")
        void once(String message) {}

        @TimerTrigger("1m")
        void text(String timer) {}

        @TimerTrigger("0 0 0 31 4 *")
        void never() {}
    }

    @Test
    void whatWouldNotWorkFailsTheBuild() {
        throw new AssertionError("The build should have failed");
    }
}
