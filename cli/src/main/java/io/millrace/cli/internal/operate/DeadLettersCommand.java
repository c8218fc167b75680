package io.millrace.cli.internal.operate;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.console.internal.actions.Operations;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Reads, tries again and removes the events that a function gave up on. */
@Command(
        name = "dead-letters",
        description = "List, show, redrive or purge a function's dead letters.",
        subcommands = {
            DeadLettersCommand.ListLetters.class,
            DeadLettersCommand.Show.class,
            RedriveCommand.class,
            DeadLettersCommand.Purge.class
        })
public final class DeadLettersCommand {

    private static final ObjectWriter ONE_VALUE_A_LINE = new ObjectMapper()
            .writer(new DefaultPrettyPrinter().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));

    @Command(name = "list", description = "List dead letters, each with its error.")
    static final class ListLetters extends LettersCommand {
        @Option(names = "--json", description = "Print one JSON object per line.")
        boolean json;

        @Override
        int run(Target target, Session session, Terminal terminal) throws IOException {
            long all = target.deadLetters().count();
            if (!json && all <= DeadLetters.COUNTED_EXACTLY) {
                List<DeadLetter> letters = target.deadLetters().list(filter());
                terminal.out().println(heading(letters.size(), target) + (letters.isEmpty() ? "." : ":"));
                show(letters, terminal);
                return 0;
            }
            if (!json) {
                terminal.out().println("From about " + heading(all, target) + ":");
            }
            target.deadLetters().forEachPage(filter(), page -> {
                if (json) {
                    page.forEach(letter -> terminal.json(Operations.summary(letter)));
                } else {
                    show(page, terminal);
                }
                return !terminal.out().checkError();
            });
            return 0;
        }
    }

    @Command(
            name = "show",
            description = "Print dead letters in full, as JSON: body, properties, position, error and stack trace.")
    static final class Show extends LettersCommand {
        @Override
        int run(Target target, Session session, Terminal terminal) throws IOException {
            AtomicBoolean any = new AtomicBoolean();
            target.deadLetters().forEachPage(filter(), letters -> {
                for (DeadLetter letter : letters) {
                    Optional<ObjectNode> json = target.operations().inFull(letter);
                    if (json.isPresent()) {
                        terminal.json(ONE_VALUE_A_LINE.writeValueAsString(json.get()));
                        any.set(true);
                    }
                }
                return !terminal.out().checkError();
            });
            if (!any.get()) {
                terminal.err().println(target.name() + " has no such dead letters.");
            }
            return 0;
        }
    }

    @Command(name = "purge", description = "Delete dead letters for good.")
    static final class Purge extends LettersCommand {
        @Mixin
        Consent consent = new Consent();

        @Override
        int run(Target target, Session session, Terminal terminal) throws IOException {
            Optional<DeadLetter.Filter> agreed = propose("This deletes them for good.", target, consent, terminal);
            if (agreed.isPresent()) {
                terminal.out().println(target.operations().purge(agreed.get()));
            }
            return 0;
        }
    }
}
