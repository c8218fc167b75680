package io.millrace.console.internal.actions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.host.internal.records.DeadLetter;
import io.millrace.host.internal.records.DeadLetters;
import io.millrace.host.internal.records.Redrive;
import io.millrace.host.internal.view.AppView;
import io.millrace.host.internal.view.FunctionView;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the page may ask for once it has shown the token. Each action blocks, and gives something that can be written as JSON. */
public final class Actions {
    private static final int MOST_LETTERS_GROUPED = 10_000;
    private static final int LETTERS_SHOWN_PER_CAUSE = 20;
    private static final int TEST_EVENTS_KEPT = 100;
    private static final int MOST_CAUSES_BY_MESSAGE = 20;

    /** An error's class, and its message up to where that starts to quote or count. */
    private static final Pattern OPENING = Pattern.compile("[^:]*(: [\\p{L} ]*\\p{L})?");

    /**
     * An action's arguments, of which each reads those that it needs.
     *
     * @param cause chooses dead letters as {@code --error} does
     * @param until leaves out those that were made after the user was shown their count
     * @param id of a redrive or a test event
     */
    public record Request(
            String function,
            String cause,
            long until,
            String id,
            String key,
            String body,
            @Nullable DeadLetter letter) {
        public Request {
            cause = requireNonNullElse(cause, ""); // It becomes part of a record's name.
            id = requireNonNullElse(id, "").replaceAll("[^\\w-]", "");
            key = requireNonNullElse(key, "");
            body = requireNonNullElse(body, "");
        }

        DeadLetter.Filter filter(long latestFailure) {
            return new DeadLetter.Filter(0, latestFailure, "", null, cause);
        }
    }

    private record Cause(String cause, int count, Set<String> partitions, List<DeadLetter> latest) {}

    private final Connections connections;
    private final Supplier<AppView> app;
    private final Deque<TestEvent> sent = new ConcurrentLinkedDeque<>();

    public Actions(Connections connections, Supplier<AppView> app) {
        this.connections = connections;
        this.app = app;
    }

    public Object run(String action, Request request) throws IOException {
        FunctionView function = app.get().functions().stream()
                .filter(each -> each.name().equals(request.function()))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("The app has no function '" + request.function() + "'."));
        Operations operations = new Operations(connections.store(), function.function());
        return switch (action) {
            case "pause", "resume" -> {
                operations.setPaused(action.equals("pause"));
                yield true;
            }
            case "letters" -> byCause(operations.letters().sample(MOST_LETTERS_GROUPED));
            case "letter" ->
                operations
                        .inFull(requireNonNull(request.letter(), "letter"))
                        .orElseThrow(() -> new IllegalStateException("That letter has gone."));
            case "count" -> count(operations.letters(), request);
            case "purge" -> operations.purge(request.filter(request.until()));
            case "redrive" -> {
                String id = Redrive.newId(Instant.now());
                operations.requestRedrive(id, request.filter(request.until()), Operations.USUAL_REDRIVE_RATE);
                yield id;
            }
            case "redrive-outcome" ->
                operations.redriveOutcome(request.id(), app.get()).orElse("");
            case "state" ->
                operations
                        .state(request.key())
                        .orElseThrow(() ->
                                new IllegalArgumentException(function.name() + " has committed nothing for that key."));
            case "send" -> send(function, request);
            case "outcome" ->
                sent.stream()
                        .filter(event -> event.id.equals(request.id()))
                        .findFirst()
                        .orElseThrow(() -> new IllegalStateException("That test event is no longer followed."))
                        .outcome(function);
            default -> throw new IllegalArgumentException("There is no such action.");
        };
    }

    private String send(FunctionView function, Request request) {
        TestEvent event = new TestEvent(connections, function.function(), request.key(), request.body());
        sent.addFirst(event);
        if (sent.size() > TEST_EVENTS_KEPT) {
            sent.pollLast();
        }
        return event.id;
    }

    private static Map<String, Long> count(DeadLetters letters, Request request) throws IOException {
        LongSummaryStatistics failedAt = new LongSummaryStatistics();
        letters.forEachPage(request.filter(Long.MAX_VALUE), page -> {
            page.forEach(letter -> failedAt.accept(letter.failedAt()));
            return true;
        });
        return Map.of("count", failedAt.getCount(), "until", Math.max(0, failedAt.getMax()));
    }

    /** By how their errors begin; or by class alone, if the messages are too many to be causes. */
    private static List<Cause> byCause(List<DeadLetter> letters) {
        List<Cause> byMessage = grouped(
                letters,
                letter -> OPENING.matcher(letter.error())
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group());
        return byMessage.size() <= MOST_CAUSES_BY_MESSAGE ? byMessage : grouped(letters, DeadLetter::errorClass);
    }

    /** The commonest first. */
    private static List<Cause> grouped(List<DeadLetter> letters, Function<DeadLetter, String> cause) {
        return letters.stream()
                .sorted(Comparator.comparingLong(DeadLetter::failedAt).reversed())
                .collect(Collectors.groupingBy(cause))
                .entrySet()
                .stream()
                .map(group -> new Cause(
                        group.getKey(),
                        group.getValue().size(),
                        new TreeSet<>(group.getValue().stream()
                                .map(DeadLetter::partition)
                                .toList()),
                        group.getValue().stream().limit(LETTERS_SHOWN_PER_CAUSE).toList()))
                .sorted(Comparator.comparingInt(Cause::count).reversed())
                .toList();
    }
}
