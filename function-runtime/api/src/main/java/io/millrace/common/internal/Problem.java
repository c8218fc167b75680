package io.millrace.common.internal;

import java.io.IOException;

/**
 * Something that is wrong, in words for an operator.
 *
 * @param summary our own words, which a page without a login may show
 * @param detail what may quote an event, such as an exception's message; or empty
 */
public record Problem(String summary, String detail) {
    /** Marks an exception whose message we wrote, and that quotes neither an event nor a secret. */
    public interface Explained {}

    /** Says why something may not go on, and what to do about it. Its cause, if it has one, is the detail. */
    public static final class Refusal extends IllegalStateException implements Explained {
        public Refusal(String message) {
            super(message);
        }

        public Refusal(String message, Throwable cause) {
            super(message, cause);
        }
    }

    public static Problem of(String summary) {
        return new Problem(summary, "");
    }

    public static Problem of(Throwable wrapped) {
        Throwable failure = Failures.unwrap(wrapped);
        if (failure instanceof Explained) {
            return new Problem(
                    Failures.message(failure),
                    failure instanceof Refusal && failure.getCause() != null ? Failures.describe(failure) : "");
        }
        return new Problem(
                "It failed with " + Failures.kind(failure) + ".",
                failure instanceof IOException ? Failures.message(failure) : Failures.describe(failure));
    }

    /** The same, after some words that say what it is about. */
    public Problem after(String words) {
        return new Problem(words + " " + summary, detail);
    }

    public String text() {
        return (summary + " " + detail).strip();
    }
}
