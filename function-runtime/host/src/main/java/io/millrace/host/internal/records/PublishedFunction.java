package io.millrace.host.internal.records;

import io.millrace.spi.Binding;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A function as its hosts describe it to the command line and the scaler.
 *
 * @param connection its name under {@code millrace.connections}, or empty
 * @param retired whether the app no longer runs it, so that it is described only for the sake of its dead letters
 * @param trigger its kind and what else a probe of it needs, or null for a hub
 * @param keepsRunning why the app needs an instance even when no event waits, or null
 * @param stateLimit how many bytes of state one instance can hold, or null if the function has none on the heap
 */
public record PublishedFunction(
        String app,
        String name,
        String connection,
        Group group,
        boolean retired,
        @Nullable Binding trigger,
        @Nullable String keepsRunning,
        @Nullable Long stateLimit) {
    public static PublishedFunction of(String app, String name, Group group) {
        return new PublishedFunction(app, name, "", group, false, null, null, null);
    }

    public PublishedFunction asRetired() {
        return new PublishedFunction(app, name, connection, group, true, trigger, null, null);
    }

    /** As in the names of records, letter case makes no difference. */
    public static Set<String> apps(List<PublishedFunction> functions) {
        return functions.stream()
                .map(PublishedFunction::app)
                .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }
}
