package io.millrace.host.internal.records;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/** All that one listing tells of an app.
 *
 * @param paused the names of functions
 *
 * @param weights of each function's partitions, where the scaler has found them uneven
 */
public record Live(
        SortedMap<String, Stored<Member>> members,
        Set<String> paused,
        SortedMap<String, Stored<Redrive>> redrives,

        Map<String, List<Integer>> weights,
        Optional<Stored<Scaling>> scaling) {
    public static final Live EMPTY =
            new Live(Collections.emptySortedMap(), Set.of(), Collections.emptySortedMap(), Map.of(), Optional.empty());

    /** The members that wrote their record shortly before this time on the store's clock. */
    public List<Member> heardFrom(Instant storeTime) {
        return members.values().stream()
                .filter(member -> member.modified().plus(Member.DEAD_AFTER).isAfter(storeTime))
                .map(Stored::value)
                .toList();
    }
}
