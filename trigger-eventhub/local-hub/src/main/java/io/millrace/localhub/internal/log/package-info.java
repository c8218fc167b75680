/** A partition's events on disk. Start at {@link io.millrace.localhub.internal.log.EventLog}. One thread uses a log. */
@NullMarked
package io.millrace.localhub.internal.log;

import org.jspecify.annotations.NullMarked;
