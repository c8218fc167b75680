package io.millrace.processor.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.amqp.internal.HubProperties;
import io.millrace.ledger.internal.AppLedger;
import io.millrace.ledger.internal.GroupLedger;
import io.millrace.ledger.internal.Live;
import io.millrace.ledger.internal.Member;
import io.millrace.ledger.internal.PublishedFunction;
import io.millrace.ledger.internal.Reader;
import io.millrace.ledger.internal.Stored;
import io.millrace.processor.internal.env.Environment;
import io.millrace.processor.internal.partition.Positions;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Makes a function the one reader of its consumer group, and settles once where it begins. */
record Registration(Environment env, AppLedger app, GroupLedger ledger, HostedFunction function, Positions positions) {
    /** One try. It fails with a message for the operator if the function may not run. */
    CompletableFuture<Reader> register(HubProperties hub, Instant storeTime) {
        return env.io()
                .call(ledger::reader)
                .thenCompose(found ->
                        found.isPresent() ? env.io().call(() -> takeOver(found.get(), storeTime)) : begin(hub))
                .thenCompose(reader -> reader.isEmpty()
                        ? register(hub, storeTime)
                        : env.io()
                                .run(() -> app.publish(new PublishedFunction(
                                        app.app(), function.name(), function.connection(), function.group(), false)))
                                .thenApply(published -> reader.get()));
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
                        .formatted(ours.qualifiedName(), function.group(), former.qualifiedName());
        boolean renamed = former.app().equalsIgnoreCase(ours.app());
        if (!renamed
                && !former.qualifiedName().equalsIgnoreCase(function.settings().replaces())) {
            throw new IllegalStateException(
                    "%s; or, if this function is its successor, set millrace.functions.%s.replaces=%s"
                            .formatted(conflict, function.name(), former.qualifiedName()));
        }
        Live live = new AppLedger(env.store(), former.app()).live(Live.EMPTY);
        // In our own app the silent are removed for us; nobody may be left to do that in another.
        List<Member> members =
                renamed ? live.members().values().stream().map(Stored::value).toList() : live.heardFrom(storeTime);
        if (members.stream()
                .anyMatch(member -> member.duty(function.group().path())
                        .filter(duty -> duty.function().equals(former.function()))
                        .isPresent())) {
            throw new IllegalStateException(conflict + ", or stop the instances of " + former.qualifiedName() + ".");
        }
        return ledger.putReader(ours, stored.version()).map(version -> ours);
    }

    private CompletableFuture<Optional<Reader>> begin(HubProperties hub) {
        Start start = function.settings().start();
        Reader reader = new Reader(app.app(), function.name(), hub.partitions().size(), start.storedTime());
        CompletableFuture<?> prepared = start == Start.Fixed.LATEST
                ? pinTheEnds(hub)
                : start == Start.Fixed.CHECKPOINT ? env.io().run(() -> requireACheckpoint(hub)) : completedFuture(true);
        return prepared.thenCompose(
                unused -> env.io().call(() -> ledger.putReader(reader, null).map(version -> reader)));
    }

    /** "Latest" means now, for every partition, however much later it is first claimed. */
    private CompletableFuture<?> pinTheEnds(HubProperties hub) {
        CompletableFuture<?> pinned = completedFuture(true);
        for (String partition : hub.partitions()) {
            pinned = pinned.thenCompose(unused -> env.io().call(() -> hasCheckpoint(partition)))
                    .thenCompose(has -> has ? completedFuture(true) : pinTheEnd(partition, hub));
        }
        return pinned;
    }

    private CompletableFuture<Boolean> pinTheEnd(String partition, HubProperties hub) {
        return positions
                .latest(partition)
                .thenApply(end -> end.with(end.lineage().in(hub.createdAt())))
                .thenCompose(end -> env.io()
                        .call(() -> ledger.putCheckpoint(partition, end, null).isPresent()));
    }

    private void requireACheckpoint(HubProperties hub) throws IOException {
        for (String partition : hub.partitions()) {
            if (hasCheckpoint(partition)) {
                return;
            }
        }
        throw new IllegalStateException(
                "millrace.functions.%s.start is 'checkpoint', but %s has none for %s. Check millrace.storage and millrace.storage-container, or choose another start."
                        .formatted(function.name(), env.store(), function.group()));
    }

    private boolean hasCheckpoint(String partition) throws IOException {
        return ledger.checkpoint(partition).isPresent()
                || ledger.legacyCheckpoint(partition, function.settings().legacyPrefix())
                        .isPresent();
    }
}
