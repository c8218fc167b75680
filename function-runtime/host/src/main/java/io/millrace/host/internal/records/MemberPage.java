package io.millrace.host.internal.records;

import io.millrace.host.internal.records.Member.Build;
import io.millrace.host.internal.records.Member.Duty;
import io.millrace.host.internal.records.Member.PartitionReport;
import io.millrace.host.internal.records.Member.Role;
import io.millrace.store.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** As much of a {@link Member} as fits in one record's metadata, which is all that a listing brings. */
record MemberPage(
        Role role,
        long changes,
        @Nullable Build build,
        int pages,
        List<Duty> duties,
        List<PartitionReport> partitions,
        List<Member.Trouble> troubles) {
    private static final int ROOM = Metadata.MAX_BYTES - 200;

    @SuppressWarnings("ReferenceEquality")
    static List<MemberPage> split(Member member) {
        List<List<Record>> pages = new ArrayList<>(List.of(new ArrayList<>()));
        int used = member.build() == null ? 0 : Records.json(member.build()).length();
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
                        rows == pages.getFirst() ? member.build() : null,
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
                pages.getFirst().build(),
                pages.stream().flatMap(page -> page.duties().stream()).toList(),
                pages.stream().flatMap(page -> page.partitions().stream()).toList(),
                pages.stream().flatMap(page -> page.troubles().stream()).toList());
    }

    private static <T> List<T> only(Class<T> type, List<Record> rows) {
        return rows.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
