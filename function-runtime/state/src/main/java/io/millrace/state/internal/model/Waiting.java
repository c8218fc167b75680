package io.millrace.state.internal.model;

import io.millrace.engine.internal.call.Incoming;
import io.millrace.state.internal.time.Tree;

/**
 * An event that is held back so that its key's events are delivered in time order.
 *
 * @param tie rises with each event that its key holds back
 * @param input the index of its trigger
 */
public record Waiting(long time, long tie, long notBefore, int input, Incoming event) implements Tree.Item {
    @Override
    public long weight() {
        return 160L + event.size();
    }
}
