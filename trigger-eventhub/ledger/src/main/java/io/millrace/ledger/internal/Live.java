package io.millrace.ledger.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/** All that one listing tells of an app: its members by id, its paused functions, and its redrives by id. */
public record Live(
        SortedMap<String, Stored<Member>> members, Set<String> paused, SortedMap<String, Stored<Redrive>> redrives) {
    public static final Live EMPTY = new Live(Collections.emptySortedMap(), Set.of(), Collections.emptySortedMap());

    /** Far longer than a heartbeat's interval, for readers that look once instead of watching. */
    private static final Duration SILENCE = Duration.ofSeconds(10);

    /** The members that wrote their record shortly before this time on the store's clock. */
    public List<Member> heardFrom(Instant storeTime) {
        return members.values().stream()
                .filter(member -> member.modified().plus(SILENCE).isAfter(storeTime))
                .map(Stored::value)
                .toList();
    }
}
