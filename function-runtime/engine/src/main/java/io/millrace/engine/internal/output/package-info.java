/** Writes outputs to their sinks. Start at {@link io.millrace.engine.internal.output.Outbox}, whose state belongs to the loop. */
@NullMarked
package io.millrace.engine.internal.output;

import org.jspecify.annotations.NullMarked;
