package io.millrace.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class FailuresTest {
    @Test
    void aMessageCannotForgeALogLineOrSteerATerminal() {
        Exception failure = new CompletionException(
                new IOException("b\rc", new IllegalStateException("a\nERROR forged\033[2J\u009B\u202E")));

        assertThat(Failures.describe(failure))
                .isEqualTo("java.lang.IllegalStateException: a\\nERROR forged\\u001b[2J\\u009b\\u202e");
        assertThat(Failures.trace(failure).lines().filter(line -> !line.startsWith("\tat ")))
                .hasSize(2);
    }
}
