package io.millrace.common.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes failures fit to show. Their messages may quote an event, and so can hold anything. */
public final class Failures {
    private static final int MAX_CAUSES = 16;
    private static final int MAX_LINE = 800;

    private Failures() {}

    /** The failure itself, without the wrappers that futures put around it. */
    public static Throwable unwrap(Throwable failure) {
        return chain(failure)
                .filter(cause -> !(cause instanceof CompletionException || cause instanceof ExecutionException))
                .findFirst()
                .orElse(failure);
    }

    /** One line with the type and message of the deepest cause, since those around it seldom say what went wrong. */
    public static String describe(Throwable failure) {
        return line(deepest(failure));
    }

    /** The same for the failure and each of its causes, outermost first. */
    public static List<String> causes(Throwable failure) {
        return chain(unwrap(failure)).map(Failures::line).toList();
    }

    /** The simple name of the deepest cause's class, which quotes nothing. */
    public static String kind(Throwable failure) {
        return deepest(failure).getClass().getName().replaceFirst(".*[.$]", "");
    }

    public static Throwable deepest(Throwable failure) {
        return chain(failure).toList().getLast();
    }

    /** One line with only the message, for our own errors, which are written to stand alone. */
    public static String message(Throwable failure) {
        String message = asked(unwrap(failure)::getMessage);
        return message == null ? describe(failure) : oneLine(message);
    }

    /** The start of a text, {@link #escaped}. */
    public static String oneLine(String text) {
        return escaped(text.substring(0, Math.min(text.length(), MAX_LINE)));
    }

    /** Text that can neither start a new log line nor steer a terminal. */
    public static String escaped(String text) {
        StringBuilder line = new StringBuilder(text.length());
        text.codePoints()
                .forEach(c -> line.append(
                        c == '\n' ? "\\n" : steersATerminal(c) ? "\\u%04x".formatted(c) : Character.toString(c)));
        return line.toString();
    }

    /** JSON that means the same, with what could steer a terminal escaped. Jackson leaves all but ASCII's controls as they are. */
    public static String escapedJson(String json) {
        return json.lines().map(Failures::escaped).collect(joining("\n"));
    }

    /** The stack traces of a failure and its causes, each message on one line. */
    public static String trace(Throwable failure) {
        return chain(unwrap(failure))
                .map(cause -> line(cause) + frames(cause.getStackTrace(), 40))
                .collect(joining("\nCaused by: "));
    }

    /** The top of a stack, each frame on a line of its own. */
    public static String frames(StackTraceElement[] stack, int most) {
        return Arrays.stream(stack).limit(most).map(frame -> "\n\tat " + frame).collect(joining());
    }

    public static Stream<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && chain.size() < MAX_CAUSES; cause = asked(cause::getCause)) {
            chain.add(cause);
        }
        return chain.stream();
    }

    private static String line(Throwable failure) {
        return oneLine(
                requireNonNullElse(asked(failure::toString), failure.getClass().getName()));
    }

    /** An exception's own methods are user code, and may throw in turn. */
    private static <T> @Nullable T asked(Supplier<@Nullable T> question) {
        try {
            return question.get();
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError broken) {
            return null;
        }
    }

    /** Controls, line separators, and the marks that turn the direction of text. */
    private static boolean steersATerminal(int c) {
        return (Character.isISOControl(c) && c != '\t')
                || c == 0x061C
                || c == 0x200E
                || c == 0x200F
                || (c >= 0x2028 && c <= 0x202E)
                || (c >= 0x2066 && c <= 0x2069);
    }
}
