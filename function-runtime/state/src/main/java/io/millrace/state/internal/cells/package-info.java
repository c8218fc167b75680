/**
 * How commits are stored: as sorted cells, in segments whose files never change. Start at {@link
 * io.millrace.state.internal.cells.Segments}. Nothing here knows what a cell's value means.
 */
@NullMarked
package io.millrace.state.internal.cells;

import org.jspecify.annotations.NullMarked;
