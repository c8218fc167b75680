package io.millrace.eventhub.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.EventHubTrigger;
import io.millrace.api.ExactlyOnce;
import io.millrace.api.Hopping;
import io.millrace.api.Keep;
import io.millrace.api.OnClose;
import io.millrace.api.OnLate;
import io.millrace.api.OnTimer;
import io.millrace.api.Session;
import io.millrace.api.State;
import io.millrace.api.Stateful;
import io.millrace.api.Timer;
import io.millrace.api.Timers;
import io.millrace.api.Tumbling;
import io.millrace.api.Upgrade;
import io.millrace.api.Window;
import io.quarkus.test.QuarkusUnitTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@SuppressWarnings({"unused", "rawtypes"})
class StateMistakesTest {
    private static final List<String> EXPECTED = List.of(
            "Idle is @Stateful but has no trigger, so it would never be called. Give",
            "Plain.once() has @ExactlyOnce but no trigger",
            "Plain.state() takes state, timers or a window. Annotate its class with @Stateful",
            "Plain.time() has a 'time', which only windows and timers use",
            "Plain.window() has @Tumbling, which needs state",
            "States.add() has the ttl 'a week'. Write a number",
            "States.add() takes io.millrace.api.State, which does not say what is kept",
            "States.close() has the state 'total' as io.millrace.api.State<java.lang.Integer>, but add() has it as",
            "States.close() has the state 'visit', which no other method sets. If it means 'visits'",
            "States.fire() has the state 'visits', which belongs to a window, but is called for none. Add @Keep(acrossWindows = true)",
            "States.tooNew() upgrades from version 1, which is not an earlier one of the state 'visits'. Raise",
            "States.unknown() has @Upgrade and returns java.lang.Boolean, which is the type of no such state",
            "Timed.add() has a name, but its whole class is one function. Move",
            "Timed.add() has the time 'at'. Write body:/json/pointer",
            "Timed.add() takes a Timer, but is called for none",
            "Timed.add() takes a Window, but is called for none",
            "Timed.add() takes a list of events",
            "Timed.again() is a second method for the timer 'quiet'",
            "Timed.close() has @OnClose, but no trigger has a window",
            "Timed.fire() takes java.lang.String, but is called for no event",
            "Timed.late() has @OnLate, but only an event with a 'time' and a window can be late",
            "Unseen.add() has a window whose state would be dropped unseen. Add an @OnClose",
            "Unseen.add() has windows with gaps between them",
            "Unseen.add() takes Timers, but no method would be called",
            "Unseen.stray() has a window but no trigger");

    @RegisterExtension
    static final QuarkusUnitTest APP = new QuarkusUnitTest()
            .withApplicationRoot(
                    jar -> jar.addClasses(Idle.class, Plain.class, States.class, Timed.class, Unseen.class))
            .assertException(failure -> assertThat(failure.getMessage().lines().filter(line -> line.startsWith("  - ")))
                    .zipSatisfy(
                            EXPECTED, (mistake, expected) -> assertThat(mistake).contains(expected)));

    @Stateful
    static class Idle {}

    static class Plain {
        @ExactlyOnce
        void once() {}

        @EventHubTrigger("a")
        void state(String text, State<Long> count) {}

        @EventHubTrigger(value = "b", time = "body:/at")
        void time(String text) {}

        @EventHubTrigger("c")
        @Tumbling("1m")
        void window(String text) {}
    }

    @Stateful
    static class States {
        @EventHubTrigger("d")
        @Session(gap = "1m")
        void add(String text, State raw, @Keep(ttl = "a week") State<Long> total, State<String> visits) {}

        @OnClose
        void close(State<Integer> total, State<String> visit) {}

        @OnTimer("quiet")
        void fire(State<String> visits) {}

        @Upgrade(from = 1, name = "visits")
        String tooNew(Long stored) {
            return "";
        }

        @Upgrade(from = 1)
        boolean unknown(Long stored) {
            return true;
        }
    }

    @Stateful
    static class Timed {
        @EventHubTrigger(value = "e", name = "other", time = "at")
        void add(List<String> texts, Window window, Timer timer) {}

        @OnTimer("quiet")
        void fire(String text) {}

        @OnTimer("quiet")
        void again() {}

        @OnClose
        void close() {}

        @OnLate
        void late(String text) {}
    }

    @Stateful
    static class Unseen {
        @EventHubTrigger("f")
        @Hopping(size = "1m", every = "2m")
        void add(String text, Timers timers) {}

        @Tumbling("1m")
        void stray() {}
    }

    @Test
    void theBuildFailsWithEveryMistakeAndItsFix() {
        throw new AssertionError("The build should have failed");
    }
}
