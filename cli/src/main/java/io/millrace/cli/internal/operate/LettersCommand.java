package io.millrace.cli.internal.operate;

import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Terminal;
import io.millrace.ledger.internal.DeadLetter;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command about the dead letters that a filter chooses. With no filter, that is all of them. */
abstract class LettersCommand extends FunctionCommand {
    private static final int PREVIEW = 10;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Only those that became dead letters at this time or later; or how long ago, as in 2h.")
    Instant since = Instant.EPOCH;

    @Option(names = "--until", paramLabel = "TIME", description = "Only those from this time or earlier.")
    Instant until = Instant.ofEpochMilli(Long.MAX_VALUE);

    @Option(names = "--partition", paramLabel = "ID", description = "Only those from this partition.")
    String partition = "";

    @Option(names = "--sequence", paramLabel = "N", description = "Only those with this sequence number.")
    @Nullable
    Long sequenceNumber;

    @Option(names = "--error", paramLabel = "TEXT", description = "Only those whose error holds this text.")
    String error = "";

    abstract int run(Target target, List<DeadLetter> letters, Terminal terminal) throws Exception;

    @Override
    final int run(Target target, Session session, Terminal terminal) throws Exception {
        return run(target, target.deadLetters().list(filter(until.toEpochMilli())), terminal);
    }

    DeadLetter.Filter filter(long latestFailure) {
        return new DeadLetter.Filter(since.toEpochMilli(), latestFailure, partition, sequenceNumber, error);
    }

    /** Shows what a change would touch, and says whether to make it. */
    static boolean propose(String change, Target target, List<DeadLetter> letters, Consent consent, Terminal terminal)
            throws IOException {
        show(target, letters, PREVIEW, terminal);
        if (letters.isEmpty()) {
            return false;
        }
        terminal.out().println(change);
        return consent.given(terminal);
    }

    static void show(Target target, List<DeadLetter> letters, int most, Terminal terminal) {
        terminal.out()
                .printf(
                        "%s of %s%s%n",
                        Terminal.count(letters.size(), "dead letter"),
                        target.name(),
                        letters.isEmpty() ? "." : letters.size() > most ? ", starting with:" : ":");
        if (!letters.isEmpty()) {
            terminal.table(Stream.concat(
                            Stream.of(List.of("PARTITION", "EVENT", "FAILED AT", "FAILURES", "ERROR")),
                            letters.stream()
                                    .limit(most)
                                    .map(letter -> List.of(
                                            letter.partition(),
                                            Long.toString(letter.sequenceNumber()),
                                            Instant.ofEpochMilli(letter.failedAt())
                                                    .toString(),
                                            Integer.toString(letter.failures()),
                                            letter.error())))
                    .toList());
        }
    }
}
