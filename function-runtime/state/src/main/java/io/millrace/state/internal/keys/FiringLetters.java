package io.millrace.state.internal.keys;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.state.internal.model.Due;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.model.Pane;
import io.millrace.state.internal.values.StateType;
import io.millrace.state.internal.values.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes dead letters of steps that keep failing, and steps again of those letters. */
public final class FiringLetters {
    /** What outlasts the step stays with its key, and is in the letter only for an operator to see. */
    private static final int ENTRIES_SHOWN = 1000;

    private FiringLetters() {}

    /** Gives a step as its letter keeps it, or empty for a tick. Unless it is {@code onTrial}, it leaves its key's state. Call it under the lane's monitor. */
    public static Optional<Incoming> giveUp(Keys keys, Step step, boolean onTrial) throws IOException {
        Slot slot = keys.slot(step.key);
        Change change = new Change(keys, slot, requireNonNullElse(keys.read(slot), KeyState.EMPTY), step.now());
        Pane pane = step.due instanceof Due.Close close
                ? change.draft.pane(close.pane().start(), close.pane().end())
                : null;
        Optional<Incoming> letter = step.due == null
                ? Optional.empty()
                : Optional.of(
                        step.source() instanceof Firing firing
                                ? firing.with(body(keys, firing, change.draft, pane))
                                : step);
        if (!onTrial) {
            change.endsTick = step.due == null;
            Optional.ofNullable(step.due).ifPresent(due -> keys.schedule.remove(change.draft, due));
            Optional.ofNullable(pane).ifPresent(closed -> change.dropMaps(closed.values()));
            keys.apply(change);
        }
        return letter;
    }

    public static boolean isFiring(@Nullable String part) {
        return Firing.TIMER.equals(part) || Firing.WINDOW.equals(part);
    }

    public static Firing restore(String partition, byte[] body) {
        JsonNode letter = parse(body);
        String key = letter.path("key").asText();
        return letter.has("timer")
                ? new Firing(partition, key, Firing.TIMER, letter.path("timer").asText(), 0, time(letter, "time"), body)
                : new Firing(partition, key, Firing.WINDOW, "", time(letter, "start"), time(letter, "end"), body);
    }

    /** A timer runs with its key's state as that is now. A window has its own in the letter. */
    static Change redrive(Keys keys, Slot slot, KeyState state, Firing firing, long now) throws IOException {
        Change change = new Change(keys, slot, state, now);
        int timer = keys.function.timers().indexOf(firing.name());
        if (firing.part().equals(Firing.TIMER) ? timer < 0 : !keys.function.closes()) {
            throw new IOException("This build has no method for it.");
        }
        if (firing.part().equals(Firing.TIMER)) {
            change.calls(Change.Method.TIMER, timer, firing.time(), List.of());
            return change;
        }
        change.calls(
                Change.Method.CLOSE,
                0,
                firing.time(),
                List.of(new Pane(firing.start(), firing.time(), Pane.BY_THE_CLOCK, KeyState.NO_VALUES)));
        Scope scope = change.scopes.getFirst();
        JsonNode letter = parse(firing.body());
        for (int index = 0; index < keys.function.states().size(); index++) {
            StateType type = scope.type(index);
            JsonNode stored = letter.path("state").path(type.name());
            if (!type.declared().windowed() || stored.isMissingNode()) {
                continue;
            }
            if (type.isMap()) {
                for (var entry : stored.properties()) {
                    new StoredMap(scope, index)
                            .putValue(
                                    entry.getKey(),
                                    value(letter, type.name() + "/" + entry.getKey(), entry.getValue()));
                }
            } else {
                scope.write(index, value(letter, type.name(), stored));
            }
        }
        return change;
    }

    private static byte[] body(Keys keys, Firing firing, KeyState state, @Nullable Pane pane) throws IOException {
        ObjectNode letter = StateJson.JSON.createObjectNode().put("key", firing.key());
        if (firing.part().equals(Firing.TIMER)) {
            letter.put("timer", firing.name()).put("time", StateJson.text(firing.time()));
        } else {
            letter.put("start", StateJson.text(firing.start())).put("end", StateJson.text(firing.time()));
        }
        StateJson json = new StateJson(keys.function, keys.entries);
        json.add(letter, state.values, ENTRIES_SHOWN);
        if (pane != null) {
            json.add(letter, pane.values(), Integer.MAX_VALUE);
        }
        return StateJson.JSON.writeValueAsBytes(letter);
    }

    private static Value value(JsonNode letter, String path, JsonNode stored) throws IOException {
        return Value.ofJson(
                StateJson.JSON.writeValueAsBytes(stored),
                letter.path("versions").path(path).asInt(1),
                Value.NEVER);
    }

    private static long time(JsonNode letter, String member) {
        return Instant.parse(letter.path(member).asText()).toEpochMilli();
    }

    private static JsonNode parse(byte[] body) {
        try {
            return StateJson.JSON.readTree(body);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }
}
