package io.millrace.cli.internal.operate;

import static java.util.stream.Collectors.joining;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.host.internal.operator.Operator;
import io.millrace.host.internal.view.FunctionView;
import io.millrace.host.internal.view.PartitionView;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Gives up on the event that a partition is waiting at. */
@Command(
        name = "skip",
        description = "Make a dead letter of the event that blocks a partition, so that the rest can go on.")
public final class SkipCommand extends FunctionCommand {
    @Option(names = "--partition", paramLabel = "ID", description = "Needed unless just one partition is held up.")
    @Nullable
    String partition;

    @Mixin
    Consent consent = new Consent();

    @Override
    int run(Target target, Session session, Terminal terminal) throws IOException, InterruptedException {
        Operator operator =
                new Operator(session.hostEnvironment(), target.function(), input -> session.log(input, true));
        FunctionView function = session.reader(target.app().app()).readAll().functions().stream()
                .filter(view -> view.name().equals(target.name()))
                .findFirst()
                .orElseThrow();
        PartitionView blocked = choose(function.partitions(), function.hosts().isEmpty());
        long after = blocked.finished();
        String why = blocked.fault().map(Problem::text).orElse("");
        terminal.out()
                .printf(
                        "This makes a dead letter of event %s in partition %s of %s. %s%n",
                        Long.toString(after + 1), blocked.id(), target.name(), Failures.oneLine(why));
        if (!consent.given(terminal)) {
            return 0;
        }

        session.loop()
                .submit(() -> operator.skip(
                        blocked.id(),
                        after,
                        why,
                        move -> terminal.out()
                                .printf(
                                        "Event %s is a dead letter, and partition %s goes on after it.%n",
                                        Long.toString(move.to().sequenceNumber()), move.partition())))
                .join();
        return 0;
    }

    /** With no instance to report a fault, any partition that has a backlog may be the one. */
    private PartitionView choose(List<PartitionView> partitions, boolean noInstances) {
        List<PartitionView> candidates = partitions.stream()
                .filter(status ->
                        status.checkpoint().isPresent() && status.backlog().orElse(0L) > 0)
                .filter(status -> partition == null
                        ? noInstances || status.fault().isPresent()
                        : status.id().equals(partition))
                .toList();
        if (candidates.size() > 1) {
            throw new IllegalArgumentException("Partitions %s are all held up. Choose one with --partition."
                    .formatted(candidates.stream().map(PartitionView::id).collect(joining(", "))));
        }
        return candidates.stream()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException((partition == null
                                ? "No partition is held up by a failing event"
                                : "No event waits in a partition '" + partition + "'")
                        + ", so there is nothing to skip. See 'millrace status'."));
    }
}
