package io.millrace.state.internal.keys;

import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.model.Pane;
import io.millrace.state.internal.time.Spans;
import io.millrace.state.internal.values.StateType;
import io.millrace.state.internal.values.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One step of one key: which method to call, with what, and what that changes. The function's handler finds it attached to its call. */
public final class Change {
    public enum Method {
        NONE,
        TRIGGER,
        LATE,
        TIMER,
        CLOSE
    }

    /** What the call has done to one map. */
    record MapEdit(StateType type, boolean isNew, Map<String, Value> entries) {}

    final Keys keys;
    final Slot slot;
    final KeyState draft;

    /** The hub time, which a time to live counts from. */
    final long now;

    /** The time that timers count from. */
    long time;

    Method method = Method.NONE;
    int index;
    List<Scope> scopes = List.of();
    Map<Long, MapEdit> edits = Map.of();
    List<Value.MapRef> dropped = List.of();

    /** By how many the entries of its maps have grown. */
    long entriesGained;

    /** Whether it is a tick that found nothing to do. */
    boolean endsTick;

    /** Whether that tick has dropped something. */
    boolean cleaned;

    /** If the key has steps set aside, when the first of the others is due. */
    OptionalLong nextDue = OptionalLong.empty();

    /** Closed windows that the key remembers no longer. */
    Spans forgotten = Spans.NONE;

    volatile boolean applied;

    Change(Keys keys, Slot slot, KeyState state, long now) {
        this.keys = keys;
        this.slot = slot;
        this.draft = state.copy();
        this.now = now;
    }

    public Method method() {
        return method;
    }

    /** Which trigger's or timer's. */
    public int index() {
        return index;
    }

    /** The method is called once for each. */
    public List<Scope> scopes() {
        return scopes;
    }

    void calls(Method called, int calledIndex, long at, List<Pane> panes) {
        method = called;
        index = calledIndex;
        time = at;
        scopes = new ArrayList<>(Math.max(1, panes.size()));
        for (int i = 0; i < Math.max(1, panes.size()); i++) {
            scopes.add(new Scope(this, panes.isEmpty() ? null : panes.get(i)));
        }
    }

    MapEdit edit(long id, StateType type, boolean isNew) {
        edits = edits.isEmpty() ? new HashMap<>(2) : edits;
        return edits.computeIfAbsent(id, unused -> new MapEdit(type, isNew, new HashMap<>(2)));
    }

    void drop(Value.@Nullable MapRef map) {
        if (map != null) {
            MapEdit undone = edits.isEmpty() ? null : edits.remove(map.id());
            entriesGained -= map.size();
            if (undone == null || !undone.isNew()) {
                dropped = dropped.isEmpty() ? new ArrayList<>() : dropped;
                dropped.add(map);
            }
        }
    }

    void dropMaps(@Nullable Value[] values) {
        for (Value value : values) {
            drop(value == null ? null : value.map());
        }
    }

    /** The key's state once the call has succeeded. */
    KeyState finish() {
        applied = true;
        for (int i = 0; i < scopes.size(); i++) {
            Pane pane = scopes.get(i).pane;
            if (pane != null && method == Method.CLOSE) {
                dropMaps(pane.values());
            } else if (pane != null) {
                draft.put(pane);
            }
        }
        return draft;
    }
}
