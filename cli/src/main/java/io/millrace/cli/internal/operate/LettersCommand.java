package io.millrace.cli.internal.operate;

import io.millrace.cli.internal.session.Terminal;
import io.millrace.common.internal.Words;
import io.millrace.host.internal.records.DeadLetter;
import io.millrace.scaler.internal.targets.Target;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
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

    DeadLetter.Filter filter() {
        return filter(until.toEpochMilli());
    }

    DeadLetter.Filter filter(long latestFailure) {
        return new DeadLetter.Filter(since.toEpochMilli(), latestFailure, partition, sequenceNumber, error);
    }

    /**
     * Shows what a change would touch. Unless it is to be left, gives a filter for just those letters: any that are made from now on were
     * not shown.
     */
    Optional<DeadLetter.Filter> propose(String change, Target target, Consent consent, Terminal terminal)
            throws IOException {
        LongSummaryStatistics failedAt = new LongSummaryStatistics();
        List<DeadLetter> first = new ArrayList<>();
        target.deadLetters().forEachPage(filter(), page -> {
            page.forEach(letter -> failedAt.accept(letter.failedAt()));
            first.addAll(page.subList(0, Math.min(page.size(), PREVIEW - first.size())));
            return true;
        });
        terminal.out()
                .println(heading(failedAt.getCount(), target)
                        + (first.isEmpty() ? "." : failedAt.getCount() > PREVIEW ? ", starting with:" : ":"));
        show(first, terminal);
        if (first.isEmpty()) {
            return Optional.empty();
        }
        terminal.out().println(change);
        return consent.given(terminal) ? Optional.of(filter(failedAt.getMax())) : Optional.empty();
    }

    static String heading(long count, Target target) {
        return Words.count(count, "dead letter") + " of " + target.name();
    }

    static void show(List<DeadLetter> letters, Terminal terminal) {
        if (!letters.isEmpty()) {
            terminal.table(Stream.concat(
                            Stream.of(List.of("PARTITION", "EVENT", "FAILED AT", "FAILURES", "ERROR")),
                            letters.stream()
                                    .map(letter -> List.of(
                                            letter.partition(),
                                            (letter.part() == null ? "" : letter.part() + " ")
                                                    + letter.sequenceNumber(),
                                            Instant.ofEpochMilli(letter.failedAt())
                                                    .toString(),
                                            Integer.toString(letter.failures()),
                                            letter.error())))
                    .toList());
        }
    }
}
