package io.millrace.cli.internal.operate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Failures;
import io.millrace.common.internal.Problem;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.view.Status;
import io.millrace.host.internal.view.Status.FunctionStatus;
import io.millrace.host.internal.view.Status.PartitionStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows an app's functions, partitions and faults. */
@Command(
        name = "status",
        description = "Show functions, partitions, owners, backlog and its age, dead letters and faults.",
        exitCodeOnExecutionException = 2)
public final class StatusCommand extends Subcommand {
    @Mixin
    AppChoice choice = new AppChoice();

    @Parameters(arity = "0..1", paramLabel = "APP", description = "The same as --app.")
    String place = "";

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(
            names = "--check",
            description =
                    "Exit with 1 if there is a problem: a fault, a dead letter, expired events, or a backlog older than --max-age. 2 means that the status could not be read.")
    boolean check;

    @Option(
            names = "--max-age",
            paramLabel = "DURATION",
            description = "How long an event may wait before that is a problem (default: 5m).")
    Duration maxAge = Duration.ofMinutes(5);

    @Override
    protected String app() {
        choice.app = place.isEmpty() ? choice.app : place;
        return choice.app;
    }

    @Override
    protected int run(Session session, Terminal terminal) throws IOException, InterruptedException {
        Status status = Status.of(
                session.reader(choice.functions(session).getFirst().app()).readAll(), maxAge, Problem::text);
        List<String> problems = status.problems();
        if (json) {
            terminal.json(new ObjectMapper().valueToTree(status).toPrettyString());
        } else {
            terminal.out()
                    .println(Failures.oneLine(status.app()) + ": "
                            + Words.count(status.instances().size(), "instance"));
            Optional.ofNullable(status.scaler())
                    .ifPresent(scaler -> terminal.out()
                            .printf(
                                    "%s ago, the scaler wanted %s: %s%n",
                                    Words.rounded(Duration.ofSeconds(scaler.ageSeconds())),
                                    Words.count(scaler.instances(), "instance"),
                                    Failures.oneLine(scaler.reason())));
            status.functions().forEach(function -> print(function, terminal));
            terminal.out().println(problems.isEmpty() ? "\nNo problems." : "\nProblems:");
            problems.forEach(problem -> terminal.out().println("  " + Failures.escaped(problem)));
        }
        return check && !problems.isEmpty() ? 1 : 0;
    }

    private static void print(FunctionStatus function, Terminal terminal) {
        String heading = "%n%s%s on %s: "
                .formatted(function.name(), function.paused() ? " (paused)" : "", Failures.oneLine(function.trigger()));
        if (function.hub() == null) {
            terminal.out()
                    .println(heading
                            + Stream.of(
                                            Stream.ofNullable(function.backlog())
                                                    .map(length -> "backlog " + length),
                                            Stream.ofNullable(function.nextDue())
                                                    .map(time -> "next at " + time),
                                            Stream.of(function.handled() + " handled by the running instances"))
                                    .flatMap(fact -> fact)
                                    .collect(joining(", ")));
            return;
        }
        List<String> facts = new ArrayList<>(List.of(
                "backlog " + Objects.toString(function.backlog(), "unknown"),
                Words.count(function.deadLetters(), "dead letter")));
        BiConsumer<Long, String> ifAny = (count, fact) -> facts.addAll(count > 0 ? List.of(fact) : List.of());
        ifAny.accept((long) function.queuedRedrives(), Words.count(function.queuedRedrives(), "redrive") + " pending");
        ifAny.accept(function.expiredEvents(), Words.count(function.expiredEvents(), "event") + " expired unread");
        ifAny.accept(
                (long) function.newLogs(), "hub recreated or failed over " + Words.count(function.newLogs(), "time"));
        ifAny.accept(function.keylessEvents(), Words.count(function.keylessEvents(), "event") + " without a key");
        terminal.out().println(heading + String.join(", ", facts));
        terminal.table(Stream.concat(
                        Stream.of(List.of("PARTITION", "OWNER", "CHECKPOINT", "LAST", "BACKLOG", "AGE", "")),
                        function.partitions().stream().map(StatusCommand::row))
                .toList());
    }

    private static List<String> row(PartitionStatus partition) {
        Long age = partition.backlogAgeSeconds();
        return List.of(
                partition.id(),
                requireNonNullElse(partition.owner(), "-"),
                number(partition.checkpoint()),
                number(partition.last()),
                number(partition.backlog()),
                age == null ? "-" : Words.rounded(Duration.ofSeconds(age)),
                partition.fault() == null ? "" : "failing");
    }

    private static String number(@Nullable Long number) {
        return number == null ? "-" : number.toString();
    }
}
