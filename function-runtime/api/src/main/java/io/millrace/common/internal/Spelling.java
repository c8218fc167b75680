package io.millrace.common.internal;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Guesses what a misspelt name was meant to be. */
public final class Spelling {
    private static final int MOST_SLIPS = 3;

    private Spelling() {}

    /** The candidate that is fewest letters away, if any is near enough. */
    public static Optional<String> nearest(String name, Collection<String> candidates) {
        return candidates.stream()
                .filter(candidate -> distance(name, candidate) <= Math.min(MOST_SLIPS, name.length() / 3))
                .min(Comparator.comparingInt(candidate -> distance(name, candidate)));
    }

    /** How many letters must be added, removed or changed. */
    private static int distance(String one, String other) {
        int[] row = IntStream.rangeClosed(0, other.length()).toArray();
        for (int i = 1; i <= one.length(); i++) {
            int[] above = row.clone();
            row[0] = i;
            for (int j = 1; j <= other.length(); j++) {
                row[j] = Math.min(
                        Math.min(row[j - 1], above[j]) + 1,
                        above[j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1));
            }
        }
        return row[other.length()];
    }
}
