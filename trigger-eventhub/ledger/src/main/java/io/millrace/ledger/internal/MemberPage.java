package io.millrace.ledger.internal;

import io.millrace.ledger.internal.Member.Duty;
import io.millrace.ledger.internal.Member.PartitionReport;
import io.millrace.ledger.internal.Member.Role;
import io.millrace.store.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** As much of a {@link Member} as fits in one record's metadata, which is all that a listing brings. */
record MemberPage(
        Role role,
        long changes,
        int pages,
        List<Duty> duties,
        List<PartitionReport> partitions,
        List<Member.Trouble> troubles) {
    private static final int ROOM = Metadata.MAX_BYTES - 200;

    static List<MemberPage> split(Member member) {
        List<List<Record>> pages = new ArrayList<>(List.of(new ArrayList<>()));
        int used = 0;
        for (Record row : Stream.of(member.duties(), member.troubles(), member.partitions())
                .<Record>flatMap(List::stream)
                .toList()) {
            int size = Records.json(row).length() + 1;
            if (used + size > ROOM) {
                pages.add(new ArrayList<>());
                used = 0;
            }
            pages.getLast().add(row);
            used += size;
        }
        return pages.stream()
                .map(rows -> new MemberPage(
                        member.role(),
                        member.changes(),
                        pages.size(),
                        only(Duty.class, rows),
                        only(PartitionReport.class, rows),
                        only(Member.Trouble.class, rows)))
                .toList();
    }

    static Member join(String id, List<MemberPage> pages) {
        return new Member(
                id,
                pages.getFirst().role(),
                pages.getFirst().changes(),
                pages.stream().flatMap(page -> page.duties().stream()).toList(),
                pages.stream().flatMap(page -> page.partitions().stream()).toList(),
                pages.stream().flatMap(page -> page.troubles().stream()).toList());
    }

    private static <T> List<T> only(Class<T> type, List<Record> rows) {
        return rows.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
