/**
 * A hub as the host sees it. {@link io.millrace.source.internal.HubLog} is the way in, and {@link io.millrace.source.internal.HubSink} the way
 * out. {@code LogCursor} decides what each event that arrives means, and does no I/O.
 */
@NullMarked
package io.millrace.source.internal;

import org.jspecify.annotations.NullMarked;
