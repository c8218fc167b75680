package io.millrace.cli.internal.operate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Failures;
import io.millrace.host.internal.operator.Operator;
import io.millrace.host.internal.operator.StoredState;
import io.millrace.host.internal.records.Commit;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.HeadSummary;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.StateName;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads and drops what functions have committed, whether or not an instance runs. */
@Command(
        name = "state",
        description = "Get, list or drop a function's state.",
        subcommands = {StateCommand.Get.class, StateCommand.ListState.class, StateCommand.Drop.class})
public final class StateCommand {
    @Command(
            name = "get",
            description = "Print one key's state, timers and open windows as JSON, as of the last commit.")
    static final class Get extends FunctionCommand {
        @Parameters(index = "1", paramLabel = "KEY")
        String key = "";

        @Override
        int run(Target target, Session session, Terminal terminal) throws IOException {
            Optional<ObjectNode> found = target.operations().state(key);
            if (found.isPresent()) {
                terminal.json(found.get().toPrettyString());
                return 0;
            }
            terminal.err()
                    .printf(
                            "%s has committed nothing for the key '%s'. See 'millrace state list %1$s --keys'.%n",
                            target.name(), Failures.oneLine(key));
            return 1;
        }
    }

    @Command(
            name = "list",
            description = "List the names and the size of each function's state, or one function's keys.")
    static final class ListState extends Subcommand {
        @Parameters(arity = "0..1", paramLabel = "FUNCTION")
        @Nullable
        String name;

        @Option(names = "--keys", description = "Print the keys, one on each line.")
        boolean keys;

        @Mixin
        AppChoice choice = new AppChoice();

        @Override
        protected int run(Session session, Terminal terminal) throws IOException {
            List<List<String>> rows = new ArrayList<>();
            for (PublishedFunction function : choice.functions(session, name)) {
                StoredState stored = new StoredState(session.store(), function);
                if (keys) {
                    printKeys(stored, terminal);
                } else {
                    row(stored).ifPresent(rows::add);
                }
            }
            if (!keys && rows.isEmpty()) {
                terminal.out().println(name == null ? "No function has state." : name + " has no state.");
            } else if (!keys) {
                rows.addFirst(List.of("FUNCTION", "KEYS", "STORED", "NEXT DUE", "NAMES"));
                terminal.table(rows);
            }
            return 0;
        }

        private static void printKeys(StoredState stored, Terminal terminal) throws IOException {
            for (String partition : stored.partitions(List.of(), "")) {
                stored.forEachKey(partition, key -> {
                    terminal.out().println(Failures.escaped(key));
                    return !terminal.out().checkError();
                });
            }
        }

        private static Optional<List<String>> row(StoredState stored) throws IOException {
            List<HeadSummary> heads = new GroupRecords(
                            stored.store(), stored.function().group())
                    .checkpoints().values().stream()
                            .flatMap(checkpoint -> Stream.ofNullable(checkpoint.head()))
                            .filter(head -> head.mode() == Commit.Mode.STATE)
                            .toList();
            List<StateName> names = stored.names();
            return heads.isEmpty() && names.isEmpty()
                    ? Optional.empty()
                    : Optional.of(List.of(
                            stored.function().name(),
                            Long.toString(
                                    heads.stream().mapToLong(HeadSummary::keys).sum()),
                            String.format(
                                    Locale.ROOT,
                                    "%,d KB",
                                    Math.ceilDiv(
                                            heads.stream()
                                                    .mapToLong(HeadSummary::storedBytes)
                                                    .sum(),
                                            1024)),
                            heads.stream()
                                    .flatMap(head -> Stream.ofNullable(head.wakeAt()))
                                    .min(Comparator.naturalOrder())
                                    .map(due -> Instant.ofEpochMilli(due).toString())
                                    .orElse("-"),
                            names.stream().map(ListState::describe).collect(joining(", "))));
        }

        private static String describe(StateName name) {
            return name.name()
                    + (name.kind() == StateName.Kind.TIMER
                            ? " (timer)"
                            : name.version() > 1 ? " (version " + name.version() + ")" : "");
        }
    }

    @Command(name = "drop", description = "Remove a state or a timer from every key.")
    static final class Drop extends Subcommand {
        @Parameters(index = "0", paramLabel = "NAME")
        String name = "";

        @Option(
                names = "--function",
                paramLabel = "FUNCTION",
                description = "Needed only if several functions have that name.")
        @Nullable
        String function;

        @Mixin
        AppChoice choice = new AppChoice();

        @Mixin
        Consent consent = new Consent();

        @Override
        protected int run(Session session, Terminal terminal) throws IOException {
            List<PublishedFunction> having = new ArrayList<>();
            for (PublishedFunction candidate : choice.functions(session, function)) {
                if (new StoredState(session.store(), candidate)
                        .names().stream().anyMatch(stored -> stored.name().equals(name))) {
                    having.add(candidate);
                }
            }
            if (having.size() != 1) {
                throw new IllegalArgumentException(
                        having.isEmpty()
                                ? "No state or timer '%s' is stored. See 'millrace state list'."
                                        .formatted(Failures.oneLine(name))
                                : "Choose one of %s with --function."
                                        .formatted(having.stream()
                                                .map(PublishedFunction::name)
                                                .collect(joining(", "))));
            }
            PublishedFunction chosen = having.getFirst();
            terminal.out()
                    .printf(
                            "This removes '%s' from every key of %s. A running build that has it may store it again, so pause that first.%n",
                            name, chosen.name());
            if (consent.given(terminal)) {
                Operator operator = new Operator(session.hostEnvironment(), chosen, input -> session.log(input, true));
                session.loop().submit(() -> operator.drop(name)).join();
                terminal.out().println("Dropped.");
            }
            return 0;
        }
    }
}
