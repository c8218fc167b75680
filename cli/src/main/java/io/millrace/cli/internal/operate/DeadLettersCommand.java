package io.millrace.cli.internal.operate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.amqp.internal.WireEvent;
import io.millrace.cli.internal.events.EventJson;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.scaler.internal.targets.Target;
import io.millrace.source.internal.HubEvent;
import io.millrace.state.internal.keys.FiringLetters;
import java.io.IOException;
import java.time.Instant;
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
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ObjectWriter ONE_VALUE_A_LINE =
            JSON.writer(new DefaultPrettyPrinter().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));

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
                    page.forEach(letter -> terminal.json(summary(letter)));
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
                    Optional<DeadLetter.Content> content = target.deadLetters().content(letter);
                    if (content.isPresent()) {
                        ObjectNode json = summary(letter)
                                .setAll(contentOf(letter, content.get().event()));
                        content.get().trace().lines().map(String::strip).forEach(json.putArray("trace")::add);
                        terminal.json(ONE_VALUE_A_LINE.writeValueAsString(json));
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
                terminal.out()
                        .println(
                                "Purged " + Words.count(target.deadLetters().purge(agreed.get()), "dead letter") + ".");
            }
            return 0;
        }
    }

    private static ObjectNode contentOf(DeadLetter letter, byte[] kept) throws IOException {
        if (DeadLetter.OUTPUT.equals(letter.part())) {
            return JSON.createObjectNode().put("outputBase64", kept);
        }
        return FiringLetters.isFiring(letter.part())
                ? JSON.createObjectNode().set(requireNonNull(letter.part()), JSON.readTree(kept))
                : EventJson.of(new HubEvent(letter.hub(), letter.partition(), new WireEvent(kept)));
    }

    private static ObjectNode summary(DeadLetter letter) {
        return JSON.createObjectNode()
                .put("partition", letter.partition())
                .put("sequenceNumber", letter.sequenceNumber())
                .put("enqueuedTime", Instant.ofEpochMilli(letter.enqueuedTime()).toString())
                .put("failedAt", Instant.ofEpochMilli(letter.failedAt()).toString())
                .put("failures", letter.failures())
                .put("error", letter.error());
    }
}
