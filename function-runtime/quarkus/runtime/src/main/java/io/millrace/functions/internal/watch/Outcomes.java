package io.millrace.functions.internal.watch;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Handler;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hears how a call ends, whether it throws or its stage fails. */
final class Outcomes {
    private Outcomes() {}

    /** {@code ended} gets null for a success. */
    static CompletionStage<?> watch(Handler handler, Call call, Consumer<@Nullable Throwable> ended) {
        CompletionStage<?> result;
        try {
            result = handler.handle(call);
        } catch (Throwable failure) {
            result = failedFuture(failure);
        }
        return result.whenComplete(
                (unused, failure) -> ended.accept(failure == null ? null : Failures.unwrap(failure)));
    }
}
