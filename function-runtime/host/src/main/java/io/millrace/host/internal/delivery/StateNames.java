package io.millrace.host.internal.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.common.internal.Problem;
import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.records.StateName;
import io.millrace.host.internal.records.StateRecords;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.values.StateType;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a build from starting on state that it would lose or could not read, and records the names that it stores itself. It belongs to the loop. */
public final class StateNames {
    private final Environment env;
    private final String function;
    private final StateRecords records;
    private final List<StateType> states;
    private final List<String> timers;
    /** Those that were in the store when it last looked, and that this build reads. */
    private Set<StateName> readable = Set.of();

    /** {@code state} is empty for a function that has none. */
    public StateNames(Environment env, String function, StateRecords records, Optional<Definition> state) {
        this.env = env;
        this.function = function;
        this.records = records;
        this.states = state.map(Definition::states).orElse(List.of());
        this.timers = state.map(Definition::timers).orElse(List.of());
    }

    /** Makes one try. It fails with a message for the operator if the function may not run. */
    public CompletableFuture<?> check() {
        Set<StateName> known = readable;
        return env.io()
                .call(() -> {
                    Map<StateName, Optional<StateType.Sample>> samples = new LinkedHashMap<>();
                    for (StateName name : records.names()) {
                        samples.put(name, known.contains(name) ? Optional.empty() : records.sample(name));
                    }
                    return samples;
                })
                .thenCompose(samples -> samples.isEmpty()
                        ? completedFuture(samples.keySet())
                        : env.userCode().call(() -> {
                            samples.forEach(this::refuseUnlessReadable);
                            return samples.keySet();
                        }))
                .thenAccept(names -> readable = names);
    }

    /** Makes one try to record each name that the next commit may hold. */
    CompletableFuture<?> record() {
        Map<StateName, StateType.Sample> missing = new LinkedHashMap<>();
        states.forEach(type -> type.sample().ifPresent(sample -> missing.put(StateName.of(type), sample)));
        timers.forEach(timer -> missing.put(StateName.ofTimer(timer), new StateType.Sample("", "")));
        missing.keySet().removeAll(readable);
        return missing.isEmpty()
                ? completedFuture(true)
                : env.io()
                        .run(() -> {
                            for (var name : missing.entrySet()) {
                                records.add(name.getKey(), name.getValue());
                            }
                        })
                        .thenRun(() -> readable = Stream.concat(readable.stream(), missing.keySet().stream())
                                .collect(Collectors.toSet()));
    }

    private void refuseUnlessReadable(StateName stored, Optional<StateType.Sample> sample) {
        String drop = "'millrace state drop %s --function %s'".formatted(stored.name(), function);
        if (stored.kind() == StateName.Kind.TIMER) {
            if (!timers.contains(stored.name())) {
                throw new Problem.Refusal(
                        "The timer '%s' may be set, but this build has no @OnTimer for it. Give it one, or cancel them all with %s."
                                .formatted(stored.name(), drop));
            }
            return;
        }
        StateType type = states.stream()
                .filter(declared -> declared.name().equals(stored.name()))
                .findFirst()
                .orElseThrow(() -> new Problem.Refusal(
                        "The state '%s' is stored, but this build has none of that name. If it was renamed, add @Keep(name = \"%1$s\"). If it is not needed, use %s."
                                .formatted(stored.name(), drop)));
        StateName ours = StateName.of(type);
        if (ours.kind() != stored.kind() || ours.windowed() != stored.windowed()) {
            throw new Problem.Refusal(
                    "The state '%s' is stored as %s, but this build has %s. Roll back, or give it a new name and use %s."
                            .formatted(stored.name(), describe(stored), describe(ours), drop));
        }
        try {
            if (sample.isPresent()) {
                type.checkReads(sample.get(), stored.version());
            }
        } catch (IOException | RuntimeException unreadable) {
            String fix = stored.version() > ours.version()
                    ? "Run a build that has that version"
                    : (stored.version() == ours.version() ? "Raise its @Keep version, and add" : "Add or mend")
                            + " an @Upgrade(from = %d) method".formatted(stored.version());
            throw new Problem.Refusal(
                    "This build cannot read version %d of the state '%s'. %s."
                            .formatted(stored.version(), stored.name(), fix),
                    unreadable);
        }
    }

    private static String describe(StateName name) {
        return (name.kind() == StateName.Kind.MAP ? "a MapState" : "a State")
                + (name.windowed() ? " for each window" : " for each key");
    }
}
