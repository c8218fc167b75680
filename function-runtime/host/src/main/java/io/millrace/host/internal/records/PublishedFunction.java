package io.millrace.host.internal.records;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.millrace.spi.Binding;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function as its hosts describe it to the command line and the scaler.
 *
 * @param connection its name under {@code millrace.connections}, or empty
 * @param retired whether the app no longer runs it, so that it is described only for the sake of its dead letters
 * @param trigger its kind and what else a probe of it needs, or null for a hub
 * @param keepsRunning why the app needs an instance even when no event waits, or null
 * @param stateLimit how many bytes of state one instance can hold, or null if the function has none on the heap
 * @param joined the further logs of a join
 * @param writesTo the {@link Group#place} of each log that it sends numbered outputs to
 * @param outputs where its outputs go, for people to see
 */
public record PublishedFunction(
        String app,
        String name,
        String connection,
        Group group,
        boolean retired,
        @Nullable Binding trigger,
        @Nullable String keepsRunning,
        @Nullable Long stateLimit,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Joined> joined,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> writesTo,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Output> outputs) {

    /** {@code place} is the name of a hub, a queue or the like, and may be a template. */
    public record Output(String kind, String place, String connection) {}

    public record Joined(String connection, Group group) {}

    public PublishedFunction {
        joined = requireNonNullElse(joined, List.of());
        writesTo = requireNonNullElse(writesTo, List.of());
        outputs = requireNonNullElse(outputs, List.of());
    }

    /** For each of its further logs, a function that reads only that. */
    public List<PublishedFunction> joinedInputs() {
        return joined.stream()
                .map(other -> new PublishedFunction(
                        app,
                        name,
                        other.connection(),
                        other.group(),
                        retired,
                        null,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        List.of()))
                .toList();
    }

    public boolean readsALog() {
        return trigger == null;
    }

    /** What calls it, as in "readings ($Default)" or "queue work". */
    public String source() {
        return trigger == null
                ? group.hub() + " (" + group.name() + ")"
                : trigger.kind() + " " + trigger.attribute("value");
    }

    public List<Group> inputs() {
        return Stream.concat(Stream.of(group), joined.stream().map(Joined::group))
                .toList();
    }

    public static PublishedFunction of(String app, String name, Group group) {
        return new PublishedFunction(app, name, "", group, false, null, null, null, List.of(), List.of(), List.of());
    }

    public PublishedFunction asRetired() {
        return new PublishedFunction(
                app, name, connection, group, true, trigger, null, null, joined, List.of(), List.of());
    }

    /** As in the names of records, letter case makes no difference. */
    public static Set<String> apps(List<PublishedFunction> functions) {
        return functions.stream()
                .map(PublishedFunction::app)
                .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }
}
