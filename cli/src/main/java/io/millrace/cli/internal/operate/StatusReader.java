package io.millrace.cli.internal.operate;

import static java.util.Objects.requireNonNull;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.cli.internal.operate.Status.FunctionStatus;
import io.millrace.cli.internal.operate.Status.Instance;
import io.millrace.cli.internal.operate.Status.PartitionStatus;
import io.millrace.cli.internal.session.ReadQuota;
import io.millrace.cli.internal.session.Session;
import io.millrace.engine.internal.Failures;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.Checkpoint;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.ledger.internal.Live;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.Member.PartitionReport;
import io.millrace.ledger.internal.Ownership;
import io.millrace.ledger.internal.PublishedFunction;
import io.millrace.ledger.internal.Stored;
import io.millrace.processor.internal.env.Source;
import io.millrace.processor.internal.partition.Positions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Puts a {@link Status} together from the store, and from the hub where it can be reached. */
final class StatusReader {

    private final Session session;
    private final AppLedger app;
    private final Instant storeTime;
    private final Live live;
    private final List<Member> members;

    StatusReader(Session session, AppLedger app) throws IOException {
        this.session = session;
        this.app = app;
        this.storeTime = app.storeTime();
        this.live = app.live(Live.EMPTY);
        this.members = live.heardFrom(storeTime).stream()
                .filter(member -> member.role() != Member.Role.OPERATOR)
                .toList();
    }

    Status read(List<PublishedFunction> published) throws IOException, InterruptedException {
        List<FunctionStatus> functions = new ArrayList<>();
        for (PublishedFunction function : published) {
            functions.add(function(function));
        }
        return new Status(
                app.app(),
                members.stream()
                        .map(member -> new Instance(
                                member.id(),
                                member.role() == Member.Role.LEAVING,
                                member.troubles().stream()
                                        .map(Member.Trouble::text)
                                        .toList()))
                        .toList(),
                live.scaling()
                        .map(stored -> new Status.Scaler(
                                stored.value().instances(),
                                stored.value().reason(),
                                Math.max(
                                        0,
                                        Duration.between(stored.modified(), storeTime)
                                                .toSeconds())))
                        .orElse(null),
                functions);
    }

    FunctionStatus function(PublishedFunction function) throws IOException, InterruptedException {
        GroupLedger ledger = new GroupLedger(app.store(), function.group());
        Map<String, Stored<Ownership>> ownerships = ledger.ownerships();
        Map<String, Checkpoint> checkpoints = ledger.checkpoints();
        Map<String, PartitionProperties> ends = new HashMap<>();
        Set<String> ids =
                new TreeSet<>(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
        ids.addAll(checkpoints.keySet());
        Positions hub = null;
        String hubFault = null;
        try {
            Source source = session.source(function, false);
            HubProperties described = source.describe().join();
            ids.clear();
            ids.addAll(described.partitions());
            checkpoints.replaceAll((id, found) -> Checkpoint.validIn(described.createdAt(), found));
            readEnds(source, described.partitions(), ends);
            hub = new Positions(session.hostEnvironment().loop(), source);
        } catch (CompletionException | IllegalStateException unreachable) {
            hubFault = Failures.message(unreachable);
        }
        List<PartitionStatus> partitions = new ArrayList<>();
        for (String id : ids) {
            partitions.add(partition(function, id, owner(ownerships.get(id)), checkpoints.get(id), ends.get(id), hub));
        }
        return new FunctionStatus(
                function.name(),
                function.group().hub(),
                function.group().name(),
                live.paused().contains(function.name()),
                partitions.isEmpty() || partitions.stream().anyMatch(partition -> partition.backlog() == null)
                        ? null
                        : partitions.stream()
                                .mapToLong(partition -> requireNonNull(partition.backlog()))
                                .sum(),
                app.deadLetters(function.name()).count(),
                (int) live.redrives().values().stream()
                        .map(Stored::value)
                        .filter(redrive -> !redrive.done() && redrive.function().equals(function.name()))
                        .count(),
                partitions.stream().mapToLong(PartitionStatus::expiredEvents).sum(),
                checkpoints.values().stream()
                        .mapToInt(checkpoint -> checkpoint.lineage().newLogs())
                        .max()
                        .orElse(0),
                members.stream()
                        .flatMap(member -> member.duty(function.group().path()).stream())
                        .mapToLong(duty -> duty.work().keyless())
                        .sum(),
                hubFault,
                partitions);
    }

    private static void readEnds(Source source, List<String> partitions, Map<String, PartitionProperties> ends)
            throws InterruptedException {
        ReadQuota quota = new ReadQuota();
        for (String id : partitions) {
            quota.await(1);
            ends.put(id, source.describe(id).join());
        }
    }

    private PartitionStatus partition(
            PublishedFunction function,
            String id,
            @Nullable String owner,
            @Nullable Checkpoint stored,
            @Nullable PartitionProperties kept,
            @Nullable Positions hub) {
        Optional<PartitionReport> report = members.stream()
                .filter(member -> member.id().equals(owner))
                .flatMap(member -> member.partitions().stream())
                .filter(candidate -> candidate.function().equals(function.name())
                        && candidate.partition().equals(id))
                .findFirst();
        Checkpoint checkpoint = stored == null || stored.sequenceNumber() == Checkpoint.UNKNOWN
                ? Checkpoint.after(-1, Checkpoint.NO_OFFSET)
                : stored;
        long finished = Math.max(
                checkpoint.sequenceNumber(),
                report.map(PartitionReport::finished).orElse(-1L));
        Optional<Long> last = Optional.ofNullable(kept)
                .map(PartitionProperties::lastSequenceNumber)
                .or(() -> report.map(PartitionReport::last));
        Optional<Long> backlog =
                last.map(end -> checkpoint.backlog(finished, kept == null ? 0 : kept.firstSequenceNumber(), end));
        Optional<Instant> oldest = Optional.empty();
        if (backlog.orElse(0L) > 0) {
            oldest = owner == null && hub != null && kept != null
                    ? enqueuedTime(hub, id, Math.max(finished + 1, kept.firstSequenceNumber()))
                    : report.map(PartitionReport::oldestWaiting).map(Instant::ofEpochMilli);
        }
        return new PartitionStatus(
                id,
                owner,
                stored == null ? null : checkpoint.sequenceNumber(),
                stored == null ? null : finished,
                last.orElse(null),
                backlog.orElse(null),
                oldest.map(time -> Math.max(0, Duration.between(time, storeTime).toSeconds()))
                        .orElse(null),
                checkpoint.lineage().expired(),
                report.map(PartitionReport::fault).orElse(null));
    }

    /** Unknown if a host has attached since, as the service then refuses us. */
    private Optional<Instant> enqueuedTime(Positions hub, String partition, long sequenceNumber) {
        return session.loop()
                .submit(() -> hub.peek(partition, StartPosition.fromSequenceNumber(sequenceNumber)))
                .handle((event, refused) -> Optional.ofNullable(event).map(WireEvent::enqueuedTime))
                .join();
    }

    private @Nullable String owner(@Nullable Stored<Ownership> ownership) {
        if (ownership == null) {
            return null;
        }
        String owner = ownership.value().owner();
        return Ownership.heldBySdk(ownership, storeTime)
                        || members.stream().anyMatch(member -> member.id().equals(owner))
                ? owner
                : null;
    }
}
