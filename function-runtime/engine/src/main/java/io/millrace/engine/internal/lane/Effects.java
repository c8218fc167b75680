package io.millrace.engine.internal.lane;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** What a lane has decided since it was last asked. */
final class Effects implements Consumer<Effect> {
    private List<Effect> pending = new ArrayList<>();
    private OptionalLong wakeAt = OptionalLong.empty();

    @Override
    public void accept(Effect effect) {
        pending.add(effect);
    }

    /** Asks to be woken at this time, unless it will be by then. */
    void wakeBy(OptionalLong time) {
        if (time.isPresent() && (wakeAt.isEmpty() || time.getAsLong() - wakeAt.getAsLong() < 0)) {
            wakeAt = time;
            accept(new Effect.WakeAt(time.getAsLong()));
        }
    }

    void woken(long now) {
        if (wakeAt.isPresent() && wakeAt.getAsLong() - now <= 0) {
            wakeAt = OptionalLong.empty();
        }
    }

    List<Effect> take() {
        if (pending.isEmpty()) {
            return List.of();
        }
        List<Effect> due = pending;
        pending = new ArrayList<>(2);
        return due;
    }
}
