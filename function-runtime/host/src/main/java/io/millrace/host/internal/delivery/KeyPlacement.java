package io.millrace.host.internal.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Failures;
import io.millrace.engine.internal.call.Blocked;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.fleet.Pacer;
import io.millrace.host.internal.partition.LogFunction;
import io.millrace.host.internal.records.Keying;
import io.millrace.host.internal.records.StateRecords;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.KeyRule;
import io.millrace.state.internal.keys.Placement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each key's state in one partition. The store has the rules that every key so far has followed. A new key may narrow them
 * but must follow one, so two owners can never both accept it.
 */
final class KeyPlacement {
    /** Each round reads the log's layout, for which the service has a quota. */
    private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(100);

    private record Question(String key, Incoming event, String partition, CompletableFuture<Optional<String>> answer) {}

    /** The stored rules as they were last read. They only ever become fewer. */
    private record Known(List<String> partitions, List<KeyRule> rules) {
        List<KeyRule> followedBy(String key, Incoming event, String partition) {
            return rules.stream()
                    .filter(rule -> isFollowed(rule, key, event, partition))
                    .toList();
        }

        boolean allAreFollowed(String key, Incoming event, String partition) {
            for (int i = 0; i < rules.size(); i++) {
                if (!isFollowed(rules.get(i), key, event, partition)) {
                    return false;
                }
            }
            return !rules.isEmpty();
        }

        private boolean isFollowed(KeyRule rule, String key, Incoming event, String partition) {
            return partitions
                    .get(rule.partitionOf(key, event, partitions.size()))
                    .equals(partition);
        }
    }

    private final Environment env;
    private final LogFunction function;
    private final StateRecords records;
    private final String setting;
    private final List<Question> waiting = new ArrayList<>();
    private final Pacer rounds;
    private volatile Known known = new Known(List.of(), List.of());

    KeyPlacement(Environment env, LogFunction function, String setting) {
        this.env = env;
        this.function = function;
        this.records = new StateRecords(env.store(), function.log().group());
        this.setting = setting;
        this.rounds = new Pacer(env.loop(), this::round);
    }

    Placement of(String partition) {
        if (setting.equals(Effects.ANY) || function.log().keyRules().isEmpty()) {
            return Placement.ANY;
        }
        return (key, event) -> {
            if (known.allAreFollowed(key, event, partition)) {
                return Placement.IN_PLACE;
            }
            Question question = new Question(key, event, partition, new CompletableFuture<>());
            env.loop().execute(() -> {
                waiting.add(question);
                rounds.soon();
            });
            return question.answer()
                    .whenCompleteAsync((answer, failure) -> {}, env.threads().user());
        };
    }

    private CompletableFuture<Duration> round() {
        List<Question> asked = List.copyOf(waiting);
        waiting.clear();
        if (asked.isEmpty()) {
            return completedFuture(Duration.ofDays(1));
        }
        return function.log()
                .layout()
                .thenCompose(layout -> env.io().call(() -> narrow(layout.partitions(), asked)))
                .handle((narrowed, failure) -> {
                    known = failure == null ? narrowed : known;
                    asked.forEach(question -> answer(question, narrowed, failure));
                    return true;
                })
                .thenCompose(unused -> env.loop().after(BETWEEN_ROUNDS))
                .thenApply(unused -> Duration.ofDays(1));
    }

    /** It blocks. */
    private Known narrow(List<String> partitions, List<Question> asked) throws IOException {
        while (true) {
            Optional<Stored<Keying>> stored = records.keying();
            if (stored.isPresent() && stored.get().value().partitions() != partitions.size()) {
                throw new Blocked(
                        "The hub had %d partitions when the state was begun, and now has %d, so keys have moved away from their state. Read a hub with the old count, or begin again with 'millrace rewind %s --state reset'."
                                .formatted(stored.get().value().partitions(), partitions.size(), function.name()),
                        null);
            }
            Known narrowed = narrowed(new Known(partitions, candidates(stored.map(Stored::value), asked)), asked);
            Keying keying = new Keying(
                    partitions.size(),
                    narrowed.rules().stream().map(KeyRule::id).toList());
            if (stored.isEmpty()
                    && asked.stream()
                            .noneMatch(question ->
                                    narrowed.allAreFollowed(question.key(), question.event(), question.partition()))) {
                // No key is accepted, so nothing has been learned.
                return new Known(partitions, List.of());
            }
            if (stored.map(Stored::value).equals(Optional.of(keying))
                    || records.putKeying(keying, stored.map(Stored::version).orElse(null))) {
                return narrowed;
            }
        }
    }

    private List<KeyRule> candidates(Optional<Keying> stored, List<Question> asked) {
        return function.log().keyRules().stream()
                .filter(rule -> !setting.equals(Effects.LEARN)
                        ? rule.id().equals(setting)
                        : stored.map(keying -> keying.rules().contains(rule.id()))
                                .orElseGet(() ->
                                        asked.stream().anyMatch(question -> rule.mayHavePlaced(question.event()))))
                .toList();
    }

    /** The rule that most of these keys follow, and any others that none of its keys tells from it. */
    private static Known narrowed(Known before, List<Question> asked) {
        List<List<KeyRule>> followed = asked.stream()
                .map(question -> before.followedBy(question.key(), question.event(), question.partition()))
                .toList();
        List<KeyRule> left = new ArrayList<>(before.rules());
        before.rules().stream()
                .max(Comparator.comparingLong(rule ->
                        followed.stream().filter(rules -> rules.contains(rule)).count()))
                .ifPresent(best ->
                        followed.stream().filter(rules -> rules.contains(best)).forEach(left::retainAll));
        return new Known(before.partitions(), left);
    }

    private void answer(Question question, @Nullable Known narrowed, @Nullable Throwable failure) {
        if (narrowed == null) {
            Throwable cause = Failures.unwrap(requireNonNull(failure));
            question.answer()
                    .completeExceptionally(
                            cause instanceof Blocked
                                    ? cause
                                    : new Blocked("It is not known yet which partition its key belongs in.", cause));
        } else {
            question.answer()
                    .complete(
                            narrowed.allAreFollowed(question.key(), question.event(), question.partition())
                                    ? Optional.empty()
                                    : Optional.of(
                                            "The event is in partition %s, where its key does not belong, so the key's state could be split. Send it with that key as its partition key, or re-key it through another hub. If its senders keep each key in a partition of their choosing, set millrace.functions.%s.key-placement=any."
                                                    .formatted(question.partition(), function.name())));
        }
    }
}
