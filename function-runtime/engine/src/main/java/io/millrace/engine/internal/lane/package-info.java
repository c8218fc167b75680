/**
 * One partition's events, from offered to finished. Start at {@link io.millrace.engine.internal.lane.Lane}. Nothing here
 * reads a clock, starts a thread or does I/O, and nothing is safe for two threads at once.
 */
@NullMarked
package io.millrace.engine.internal.lane;

import org.jspecify.annotations.NullMarked;
