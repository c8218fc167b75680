package io.millrace.host.internal.fleet;

import io.millrace.host.internal.records.Live;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Stored;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An app's members and commands, as one of the members has just listed them.
 *
 * @param storeTime when that member last wrote its record, by the store's clock
 */
public record Fleet(String self, Live live, Instant storeTime) {
    public List<Member> others() {
        return live.members().values().stream()
                .map(Stored::value)
                .filter(member -> !member.id().equals(self))
                .toList();
    }

    public boolean has(String id) {
        return live.members().containsKey(id);
    }

    /** Differs from one listing to the next if ownership may have changed between them. */
    public Map<String, Long> fingerprint() {
        return others().stream().collect(Collectors.toMap(Member::id, Member::changes));
    }
}
