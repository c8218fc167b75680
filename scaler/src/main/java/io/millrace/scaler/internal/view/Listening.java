package io.millrace.scaler.internal.view;

import io.millrace.common.internal.Failures;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.concurrent.CompletionException;

/** Waits for a server to listen. */
public final class Listening {
    private Listening() {}

    /** Gives the port that it got. {@code option} is the one that chooses it. */
    public static int on(String address, int port, String option, Future<Integer> listening) throws IOException {
        try {
            return listening.toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException failed) {
            throw new IOException(
                    "Cannot listen on %s:%s (%s). Choose another port with %s."
                            .formatted(address, Integer.toString(port), Failures.message(failed), option),
                    failed);
        }
    }
}
