package io.millrace.messaging.internal;

import io.millrace.api.OutputEvent;

/** A bean that gives a message the key and properties of an output, in some connector's own terms. */
public interface Labeller {
    Object metadata(OutputEvent<?> output);
}
