package io.millrace.cli.internal.operate;

import static java.util.stream.Collectors.joining;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.cli.internal.session.Times;
import io.millrace.ledger.internal.Checkpoint;
import io.millrace.processor.internal.env.Source;
import io.millrace.processor.internal.operator.Operator;
import io.millrace.processor.internal.operator.Operator.Destination;
import io.millrace.processor.internal.operator.Operator.Move;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Moves a function's checkpoints, and prints the command that moves them back. */
@Command(name = "rewind", description = "Move a function back to handle events again, or forward to pass them over.")
public final class RewindCommand extends FunctionCommand {
    private static final Pattern PER_PARTITION = Pattern.compile("(\\w+)=(\\d{1,18})");

    @Option(
            names = "--to",
            required = true,
            paramLabel = "WHERE",
            description = {
                "The first event to handle: start, end, a time, how long ago (15m), a sequence number, or PARTITION=NUMBER,PARTITION=NUMBER."
            })
    String to = "";

    @Option(
            names = "--partition",
            paramLabel = "ID",
            split = ",",
            description = "Only these partitions (default: all).")
    List<String> only = new ArrayList<>();

    @Mixin
    Consent consent = new Consent();

    @Override
    int run(Target target, Session session, Terminal terminal) throws IOException {
        Source source = session.source(target.function(), true);
        Map<String, Destination> destinations =
                destinations(source.describe().join().partitions());
        Map<String, Checkpoint> now = target.group().checkpoints();
        terminal.out()
                .printf(
                        "This moves %s on %s:%n",
                        target.name(), target.function().group());
        List<List<String>> plan = new ArrayList<>(List.of(List.of("PARTITION", "NEXT EVENT NOW", "NEXT EVENT AFTER")));
        destinations.forEach((partition, destination) ->
                plan.add(List.of(partition, next(now.get(partition)), describe(destination))));
        terminal.table(plan);
        if (!consent.given(terminal)) {
            return 0;
        }
        Queue<Move> moves = new ConcurrentLinkedQueue<>();
        try {
            Operator operator = new Operator(session.hostEnvironment(), target.function(), source);
            session.loop()
                    .submit(() -> operator.rewind(destinations, moves::add))
                    .join();
        } finally {
            List<String> order = List.copyOf(destinations.keySet());
            report(
                    target,
                    moves.stream()
                            .sorted(Comparator.comparingInt(move -> order.indexOf(move.partition())))
                            .toList(),
                    terminal);
        }
        return 0;
    }

    private Map<String, Destination> destinations(List<String> partitions) {
        Map<String, Destination> destinations = new LinkedHashMap<>();
        if (to.contains("=")) {
            for (String pair : to.split(",", -1)) {
                Matcher parts = PER_PARTITION.matcher(pair.strip());
                if (!parts.matches() || !only.isEmpty()) {
                    throw new IllegalArgumentException("Write --to as in 0=120,1=97, with no --partition beside it.");
                }
                destinations.put(parts.group(1), new Destination.SequenceNumber(Long.parseLong(parts.group(2))));
            }
        } else {
            List<String> chosen = only.isEmpty() ? partitions : only;
            Destination destination = destination(chosen.size());
            chosen.forEach(partition -> destinations.put(partition, destination));
        }
        if (!partitions.containsAll(destinations.keySet())) {
            throw new IllegalArgumentException(
                    "The hub has only the partitions %s to %s.".formatted(partitions.getFirst(), partitions.getLast()));
        }
        return destinations;
    }

    private Destination destination(int partitions) {
        if (to.equalsIgnoreCase("start") || to.equalsIgnoreCase("end")) {
            return Destination.Edge.valueOf(to.toUpperCase(Locale.ROOT));
        }
        if (!to.matches("\\d{1,18}")) {
            return new Destination.Time(Times.instant(to));
        }
        if (partitions > 1 && only.isEmpty()) {
            throw new IllegalArgumentException(
                    "Each partition numbers its events for itself. Say which with --partition, or write --to 0=120,1=97.");
        }
        return new Destination.SequenceNumber(Long.parseLong(to));
    }

    private void report(Target target, List<Move> moves, Terminal terminal) {
        if (moves.isEmpty()) {
            return;
        }
        terminal.out().println("Moved:");
        terminal.table(Stream.concat(
                        Stream.of(List.of("PARTITION", "NEXT EVENT WAS", "NEXT EVENT IS")),
                        moves.stream().map(move -> List.of(move.partition(), next(move.from()), next(move.to()))))
                .toList());
        terminal.out()
                .printf(
                        "To undo: millrace rewind %s%s --to %s%n",
                        target.name(),
                        choice.app.isEmpty() ? "" : " --app '" + choice.app.replace("'", "'\\''") + "'",
                        moves.stream()
                                .map(move -> move.partition() + "=" + next(move.from()))
                                .collect(joining(",")));
    }

    private static String next(@Nullable Checkpoint checkpoint) {
        return checkpoint == null || checkpoint.sequenceNumber() == Checkpoint.UNKNOWN
                ? "-"
                : Long.toString(checkpoint.sequenceNumber() + 1);
    }

    private static String describe(Destination destination) {
        return switch (destination) {
            case Destination.Edge edge ->
                edge == Destination.Edge.START
                        ? "the oldest kept"
                        : "the next to arrive; all before it are passed over";
            case Destination.Time at -> "the first from " + at.time();
            case Destination.SequenceNumber at -> Long.toString(at.number());
        };
    }
}
