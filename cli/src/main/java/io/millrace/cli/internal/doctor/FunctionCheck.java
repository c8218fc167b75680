package io.millrace.cli.internal.doctor;

import io.millrace.access.internal.Settings;
import io.millrace.amqp.internal.ConnectionString;
import io.millrace.amqp.internal.HubException;
import io.millrace.amqp.internal.HubProperties;
import io.millrace.amqp.internal.PartitionProperties;
import io.millrace.amqp.internal.StartPosition;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.cli.internal.session.ReadQuota;
import io.millrace.cli.internal.session.Session;
import io.millrace.client.internal.Subscription;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.function.Start;
import io.millrace.host.internal.partition.FirstCheckpoint;
import io.millrace.host.internal.records.AppDescription;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.records.Group;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Ownership;
import io.millrace.host.internal.records.Reader;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Place;
import io.millrace.source.internal.HubSource;
import io.millrace.store.internal.Stores;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Checks one function's hub and consumer group, and works out where it would begin. */
record FunctionCheck(Session session, String app, AppDescription.Trigger trigger, Findings findings) {

    private static final int MOST_READS_PER_PARTITION = 4;

    private record Feed(HubSource source, Group group, HubProperties hub) {}

    /** {@code storeTime} is empty if the store cannot be used. */
    void run(Optional<Instant> storeTime) {
        findings.heading("Function " + trigger.function());
        if (setting("enabled")
                .filter(enabled -> enabled.matches("(?i)false|0|no|off"))
                .isPresent()) {
            findings.fine("It is switched off.");
            return;
        }
        findings.attempt(this::connect).ifPresent(feed -> {
            findings.attempt(() -> listen(feed)).ifPresent(findings::fine);
            storeTime
                    .flatMap(now -> findings.attempt(() -> positions(feed, now)))
                    .ifPresent(findings::fine);
        });
    }

    private Feed connect() {
        Settings settings = session.settings();
        String name = settings.fill(trigger.hub().connection());
        ConnectionString connection = session.connection(name);
        if (!connection.isLocal() && settings.get(Stores.SETTING).isEmpty()) {
            findings.problem("MILLRACE_STORAGE is not set, and the app refuses to start without it.");
        }
        Group group = new Group(
                connection.host(),
                connection.hub(settings.fill(trigger.hub().hub()), trigger.hub().entityPathWins()),
                settings.fill(trigger.group()));
        HubSource source = new HubSource(session.client(name), group.hub(), group.name(), false);
        HubProperties hub = source.describe().join();
        findings.fine("The hub '%s' at %s has %s."
                .formatted(group.hub(), connection, Words.count(hub.partitions().size(), "partition")));
        return new Feed(source, group, hub);
    }

    /** A link with no epoch takes nothing from an owner. It is refused as stolen only once its rights and its group have passed. */
    private String listen(Feed feed) {
        CompletableFuture<String> outcome = new CompletableFuture<>();
        String readable = "The consumer group '" + feed.group().name() + "' may be read";
        session.loop().execute(() -> {
            Subscription link = feed.source()
                    .open(feed.hub().partitions().getFirst(), StartPosition.LATEST, new Subscription.Listener() {
                        @Override
                        public void opened() {
                            outcome.complete(readable + ".");
                        }

                        @Override
                        public void received(List<WireEvent> events) {}

                        @Override
                        public void failed(HubException failure) {
                            if (failure.kind() == HubException.Kind.STOLEN) {
                                outcome.complete(readable + ", and a processor is reading it now.");
                            }
                            outcome.completeExceptionally(failure);
                        }
                    });
            outcome.whenCompleteAsync((text, failure) -> link.close(), session.loop());
        });
        return outcome.orTimeout(30, TimeUnit.SECONDS).join();
    }

    private String positions(Feed feed, Instant storeTime) throws IOException, InterruptedException {
        GroupRecords ledger = new GroupRecords(session.store(), feed.group());
        Optional<Reader> reader = ledger.reader().map(Stored::value);
        reader.filter(former -> !former.app().equalsIgnoreCase(app)
                        && !former.qualifiedName()
                                .equalsIgnoreCase(setting("replaces").orElse("")))
                .ifPresent(former -> findings.problem(
                        "%s reads this group. Choose another, or set millrace.functions.%s.replaces=%1$s."
                                .formatted(former.qualifiedName(), trigger.function())));
        if (ledger.ownerships().values().stream().anyMatch(ownership -> Ownership.heldBySdk(ownership, storeTime))) {
            findings.warn(
                    "Azure Functions or an Azure SDK has held partitions in the last 2 minutes. While both run, events may repeat.");
        }
        Start start = reader.map(began -> began.startTime() == null
                        ? Start.Fixed.OLDEST
                        : new Start.At(Instant.ofEpochMilli(began.startTime())))
                .or(() -> Start.parse(setting("start").orElse("oldest")))
                .orElseThrow(() -> new IllegalArgumentException(
                        "Its start must be oldest, latest, checkpoint or a time with its zone."));
        Environment env = session.hostEnvironment();
        PartitionedLog log = feed.source().asLog("", setting("legacy-prefix").orElse(""));
        FirstCheckpoint first = new FirstCheckpoint(
                env.io(),
                env.store(),
                log,
                reader.orElse(new Reader(
                        app, trigger.function(), feed.hub().partitions().size(), start.storedTime())));
        ReadQuota quota = new ReadQuota();
        long total = 0;
        boolean anyFound = false;
        for (String partition : feed.hub().partitions()) {
            quota.await(MOST_READS_PER_PARTITION);
            Optional<Stored<Checkpoint>> stored = ledger.checkpoint(partition);
            boolean found = stored.isPresent()
                    || log.earlierCheckpoint(env.store(), partition).isPresent();
            Checkpoint from = session.loop()
                    .submit(() -> !found && start == Start.Fixed.LATEST
                            ? log.find(partition, Place.Edge.END)
                            : first.choose(partition, stored))
                    .join();
            anyFound |= found;
            total += describe(feed, partition, found, from);
        }
        if (start == Start.Fixed.CHECKPOINT && !anyFound) {
            throw new IllegalStateException(
                    "Its start is 'checkpoint', but there is none. Check the storage account, its container and the consumer group.");
        }
        return "It would read " + Words.count(total, "event") + " to catch up.";
    }

    /** Returns how many events would be read. */
    private long describe(Feed feed, String partition, boolean found, Checkpoint from) {
        PartitionProperties kept = feed.source().describe(partition).join();

        if (from.sequenceNumber() > kept.lastSequenceNumber()
                || !Checkpoint.validIn(feed.hub().createdAt(), from).equals(from)) {
            findings.warn(
                    "Partition %s has a checkpoint from an earlier hub of this name, so it would begin again in the new one."
                            .formatted(partition));
            return kept.lastSequenceNumber() + 1 - kept.firstSequenceNumber();
        }
        long next = Math.max(from.sequenceNumber() + 1, kept.firstSequenceNumber());
        long backlog = from.backlog(kept.firstSequenceNumber(), kept.lastSequenceNumber());
        findings.fine("Partition %s has %s, and starts at %d, with %s to read."
                .formatted(
                        partition,
                        found ? "a checkpoint at " + from.sequenceNumber() : "no checkpoint",
                        next,
                        Words.count(backlog, "event")));
        if (next > from.sequenceNumber() + 1) {
            findings.warn("In partition %s, %s expired unread."
                    .formatted(partition, Words.count(next - from.sequenceNumber() - 1, "event")));
        }
        return backlog;
    }

    private Optional<String> setting(String key) {
        return session.settings().get("millrace.functions." + trigger.function() + "." + key);
    }
}
