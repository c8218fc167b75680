package io.millrace.state.internal.cells;

import com.fasterxml.jackson.annotation.JsonFormat;

/**
 * What some commits in a row changed, as sorted cells in files that never change.
 *
 * @param from the number of the first of those commits
 * @param to the number of the last
 * @param parts how many files it has
 * @param cells how many of its cells are state, deleted or not
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Segment(String name, long from, long to, int parts, long bytes, long cells) {
    public String fileName(int part) {
        return name + "." + part;
    }
}
