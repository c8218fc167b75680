package io.millrace.cli.internal.operate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.cli.internal.session.Times;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.operator.Operator;
import io.millrace.host.internal.operator.Operator.Move;
import io.millrace.host.internal.operator.StateChoice;
import io.millrace.host.internal.records.Checkpoint;
import io.millrace.host.internal.trigger.PartitionedLog;
import io.millrace.host.internal.trigger.Place;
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

    @Option(
            names = "--state",
            paramLabel = "WHAT",
            description =
                    "For a function with state: restore (the last snapshot before WHERE, with its positions), reset or keep.")
    @Nullable
    StateChoice state;

    @Mixin
    Consent consent = new Consent();

    @Override
    int run(Target target, Session session, Terminal terminal) throws IOException {
        PartitionedLog log = session.log(target.function(), true);
        Map<String, Place> destinations =
                destinations(session.loop().submit(log::layout).join().partitions());
        Operator operator =
                new Operator(session.hostEnvironment(), target.function(), input -> session.log(input, true));
        PartitionedLog onlooker = session.log(target.function(), false);
        boolean stateful = session.loop().submit(operator::hasState).join();
        if (stateful == (state == null)) {
            throw new IllegalArgumentException(
                    stateful
                            ? target.name()
                                    + " has state. Add --state restore to go back to a snapshot, --state reset to begin with none, or --state keep to leave it as it is."
                            : target.name() + " has no state. Leave --state out.");
        }
        StateChoice choice = requireNonNullElse(state, StateChoice.KEEP);
        List<Move> plan = session.loop()
                .submit(() -> operator.preview(destinations, choice, onlooker))
                .join();
        terminal.out()
                .printf(
                        "This moves %s on %s:%n",
                        target.name(), target.function().group());
        terminal.table(Stream.concat(
                        Stream.of(List.of(
                                "PARTITION", "NEXT EVENT NOW", "NEXT EVENT AFTER", "READ AGAIN", "PASSED OVER")),
                        plan.stream()
                                .map(move -> List.of(
                                        move.partition(),
                                        next(move.from()),
                                        next(move.to()),
                                        between(move.to(), move.from()),
                                        between(move.from(), move.to()))))
                .toList());
        plan.stream()
                .filter(move -> move.expired() > 0)
                .forEach(move -> terminal.out()
                        .printf(
                                "In partition %s, %s expired, and cannot be read.%n",
                                move.partition(), Words.count(move.expired(), "event")));
        if (stateful) {
            terminal.out()
                    .println(
                            switch (choice) {
                                case RESTORE ->
                                    "State, timers and windows go back to what they were there. Outputs are made and sent again.";
                                case RESET -> "State, timers and windows of these partitions are dropped.";
                                case KEEP -> "State stays as it is, so events that are read again count again.";
                            });
        }
        if (!consent.given(terminal)) {
            return 0;
        }
        Queue<Move> moves = new ConcurrentLinkedQueue<>();
        try {
            session.loop()
                    .submit(() -> operator.rewind(destinations, choice, moves::add))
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

    private Map<String, Place> destinations(List<String> partitions) {
        Map<String, Place> destinations = new LinkedHashMap<>();
        if (to.contains("=")) {
            for (String pair : to.split(",", -1)) {
                Matcher parts = PER_PARTITION.matcher(pair.strip());
                if (!parts.matches() || !only.isEmpty()) {
                    throw new IllegalArgumentException("Write --to as in 0=120,1=97, with no --partition beside it.");
                }
                destinations.put(parts.group(1), new Place.SequenceNumber(Long.parseLong(parts.group(2))));
            }
        } else {
            List<String> chosen = only.isEmpty() ? partitions : only;
            Place destination = destination(chosen.size());
            chosen.forEach(partition -> destinations.put(partition, destination));
        }
        if (!partitions.containsAll(destinations.keySet())) {
            throw new IllegalArgumentException(
                    "The hub has only the partitions %s to %s.".formatted(partitions.getFirst(), partitions.getLast()));
        }
        return destinations;
    }

    private Place destination(int partitions) {
        if (to.equalsIgnoreCase("start") || to.equalsIgnoreCase("end")) {
            return Place.Edge.valueOf(to.toUpperCase(Locale.ROOT));
        }
        if (!to.matches("\\d{1,18}")) {
            return new Place.Time(Times.instant(to));
        }
        if (partitions > 1 && only.isEmpty()) {
            throw new IllegalArgumentException(
                    "Each partition numbers its events for itself. Say which with --partition, or write --to 0=120,1=97.");
        }
        return new Place.SequenceNumber(Long.parseLong(to));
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
                        "To undo: millrace rewind %s%s %s--to %s%n",
                        target.name(),
                        choice.app.isEmpty() ? "" : " --app '" + choice.app.replace("'", "'\\''") + "'",
                        state == null ? "" : "--state restore ",
                        moves.stream()
                                .map(move -> move.partition() + "=" + next(move.from()))
                                .collect(joining(",")));
    }

    private static String next(Checkpoint checkpoint) {
        return checkpoint.sequenceNumber() == Checkpoint.UNKNOWN ? "-" : Long.toString(checkpoint.sequenceNumber() + 1);
    }

    private static String between(Checkpoint earlier, Checkpoint later) {
        return earlier.sequenceNumber() == Checkpoint.UNKNOWN || later.sequenceNumber() == Checkpoint.UNKNOWN
                ? "-"
                : Long.toString(Math.max(0, later.sequenceNumber() - earlier.sequenceNumber()));
    }
}
