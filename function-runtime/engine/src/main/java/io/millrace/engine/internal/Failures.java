package io.millrace.engine.internal;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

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

    /** One line with the failure's type and message. */
    public static String describe(Throwable failure) {
        return oneLine(unwrap(failure).toString());
    }

    /** One line with only the message, for our own errors, which are written to stand alone. */
    public static String message(Throwable failure) {
        String message = unwrap(failure).getMessage();
        return message == null ? describe(failure) : oneLine(message);
    }

    /** The start of a text, {@link #escaped}. */
    public static String oneLine(String text) {
        return escaped(text.substring(0, Math.min(text.length(), MAX_LINE)));
    }

    /** Text that can neither start a new log line nor steer a terminal. */
    public static String escaped(String text) {
        StringBuilder line = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            boolean breaksOut = (Character.isISOControl(c) && c != '\t') || c == 0x2028 || c == 0x2029;
            line.append(c == '\n' ? "\\n" : breaksOut ? "\\u%04x".formatted(c) : Character.toString(c));
        });
        return line.toString();
    }

    /** The stack traces of a failure and its causes, each message on one line. */
    public static String trace(Throwable failure) {
        return chain(unwrap(failure))
                .map(cause -> oneLine(cause.toString())
                        + Arrays.stream(cause.getStackTrace())
                                .limit(40)
                                .map(frame -> "\n\tat " + frame)
                                .collect(joining()))
                .collect(joining("\nCaused by: "));
    }

    static Stream<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
    }
}
