/** Clocks, windows and sorted sets. Nothing here ever changes, so a commit can read it while calls go on. */
@NullMarked
package io.millrace.state.internal.time;

import org.jspecify.annotations.NullMarked;
