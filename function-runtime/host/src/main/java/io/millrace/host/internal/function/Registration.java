package io.millrace.host.internal.function;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Live;
import io.millrace.host.internal.records.Member;
import io.millrace.host.internal.records.Reader;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.PartitionedLog.Layout;
import io.millrace.host.internal.trigger.Place;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Makes a function the one reader of its consumer group, and settles once where it begins. */
record Registration(
        Environment env, AppRecords app, GroupRecords records, HostedFunction function, PartitionedLog log) {
    /** One try. It fails with a message for the operator if the function may not run. */
    CompletableFuture<Reader> register(Layout hub, Instant storeTime) {
        return env.io()
                .call(records::reader)
                .thenCompose(found ->
                        found.isPresent() ? env.io().call(() -> takeOver(found.get(), storeTime)) : begin(hub))
                .thenCompose(reader -> reader.isEmpty() ? register(hub, storeTime) : completedFuture(reader.get()));
    }

    /** Gives empty if another host wrote the record first. */
    private Optional<Reader> takeOver(Stored<Reader> stored, Instant storeTime) throws IOException {
        Reader former = stored.value();
        Reader ours = new Reader(app.app(), function.name(), former.partitions(), former.startTime());
        if (former.qualifiedName().equalsIgnoreCase(ours.qualifiedName())) {
            return Optional.of(former);
        }
        String conflict =
                "%s cannot read %s, because %s does, and each would see only some of the events. Give one of them another consumerGroup"
                        .formatted(ours.qualifiedName(), log.group(), former.qualifiedName());
        boolean renamed = former.app().equalsIgnoreCase(ours.app());
        if (!renamed
                && !former.qualifiedName().equalsIgnoreCase(function.settings().replaces())) {
            throw new Problem.Refusal("%s; or, if this function is its successor, set millrace.functions.%s.replaces=%s"
                    .formatted(conflict, function.name(), former.qualifiedName()));
        }
        Live live = new AppRecords(env.store(), former.app()).live(Live.EMPTY);
        // In our own app the silent are removed for us; nobody may be left to do that in another.
        List<Member> members =
                renamed ? live.members().values().stream().map(Stored::value).toList() : live.heardFrom(storeTime);
        List<String> joins = new AppRecords(env.store(), former.app())
                .functions().stream()
                        .filter(described -> described.name().equals(former.function()))
                        .flatMap(described -> described.joined().stream()
                                .map(joined -> joined.group().path()))
                        .toList();
        if (members.stream()
                .anyMatch(member -> member.duties().stream()
                        .anyMatch(duty -> duty.function().equals(former.function())
                                && (duty.group().equals(log.group().path())
                                        || joins.contains(log.group().path()))))) {
            throw new Problem.Refusal(conflict + ", or stop the instances of " + former.qualifiedName() + ".");
        }
        return records.putReader(ours, stored.version()).map(version -> ours);
    }

    private CompletableFuture<Optional<Reader>> begin(Layout hub) {
        Start start = function.settings().start();
        Reader reader = new Reader(app.app(), function.name(), hub.partitions().size(), start.storedTime());
        CompletableFuture<?> prepared = start == Start.Fixed.LATEST
                ? pinTheEnds(hub)
                : start == Start.Fixed.CHECKPOINT ? env.io().run(() -> requireACheckpoint(hub)) : completedFuture(true);
        return prepared.thenCompose(
                unused -> env.io().call(() -> records.putReader(reader, null).map(version -> reader)));
    }

    /** "Latest" means now, for every partition, however much later it is first claimed. */
    private CompletableFuture<?> pinTheEnds(Layout hub) {
        CompletableFuture<?> pinned = completedFuture(true);
        for (String partition : hub.partitions()) {
            pinned = pinned.thenCompose(unused -> env.io().call(() -> hasCheckpoint(partition)))
                    .thenCompose(has -> has ? completedFuture(true) : pinTheEnd(partition, hub));
        }
        return pinned;
    }

    private CompletableFuture<Boolean> pinTheEnd(String partition, Layout hub) {
        return log.find(partition, Place.Edge.END)
                .thenApply(end -> end.in(hub.createdAt()))
                .thenCompose(end -> env.io()
                        .call(() -> records.putCheckpoint(partition, end, null).isPresent()));
    }

    private void requireACheckpoint(Layout hub) throws IOException {
        for (String partition : hub.partitions()) {
            if (hasCheckpoint(partition)) {
                return;
            }
        }
        throw new Problem.Refusal(
                "millrace.functions.%s.start is 'checkpoint', but %s has none for %s. Check millrace.storage and millrace.storage-container, or choose another start."
                        .formatted(function.name(), env.store(), log.group()));
    }

    private boolean hasCheckpoint(String partition) throws IOException {
        return records.checkpoint(partition).isPresent()
                || log.earlierCheckpoint(env.store(), partition).isPresent();
    }
}
