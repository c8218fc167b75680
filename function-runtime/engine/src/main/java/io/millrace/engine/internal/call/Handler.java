package io.millrace.engine.internal.call;

import java.util.concurrent.CompletionStage;

/** A function, as the engine sees it. */
public interface Handler {
    /**
     * Handles a call's events. It may block, and calls may overlap. The call succeeds when the stage does; throwing is
     * the same as failing it.
     */
    CompletionStage<?> handle(Call call) throws Exception;
}
