package io.millrace.host.internal.records;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.access.internal.Settings;
import io.millrace.spi.Binding;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the build writes into an app's jar, so that the command line knows the app before it has run. Texts may hold
 * {@code ${setting:default}}.
 *
 * @param others its triggers and bindings that are not to hubs
 * @param settings those of the app's own that the command line needs, none of which is a secret
 */
public record AppDescription(
        String name,
        List<Trigger> triggers,
        List<HubName> outputs,
        List<Binding> others,
        Map<String, String> settings) {
    public static final String RESOURCE = "META-INF/millrace/app.json";

    /** An app whose settings have this can be started only to check the others. It prints each problem after the prefix. */
    public static final String CHECK_SETTING = "millrace.check-run";

    public static final String CHECK_PREFIX = "millrace-check: ";

    /** The attribute by which a binding falls back on the account of the checkpoints if its connection is not set. */
    public static final String OR_DEFAULT = "orDefault";

    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    /**
     * A hub that a binding names.
     *
     * @param connection empty for the default one
     * @param entityPathWins whether the connection's {@code EntityPath} replaces the name, rather than having to agree with it
     */
    public record HubName(String connection, String hub, boolean entityPathWins) {}

    public record Trigger(String function, HubName hub, String group) {}

    public AppDescription {
        others = requireNonNullElse(others, List.of());
    }

    public static AppDescription read(byte[] json) throws IOException {
        return JSON.readValue(json, AppDescription.class);
    }

    public byte[] toJson() throws IOException {
        return JSON.writeValueAsBytes(this);
    }

    public Stream<HubName> hubs() {
        return Stream.concat(triggers.stream().map(Trigger::hub), outputs.stream());
    }

    /** Whether a binding names a connection that nobody has set, and for which a folder can so stand in on a developer's machine. */
    public static boolean needsAFolder(Binding binding, Settings settings) {
        String name = settings.fill(binding.attribute("connection"));
        return !name.isEmpty()
                && !binding.attributes().containsKey(OR_DEFAULT)
                && settings.get(Settings.connection(name)).isEmpty();
    }

    /** The name of the connection that a binding to storage leads to. */
    public static String connection(Binding binding, Settings settings) {
        String name = settings.fill(binding.attribute("connection"));
        return binding.attributes().containsKey(OR_DEFAULT)
                        && settings.get(Settings.connection(name)).isEmpty()
                ? ""
                : name;
    }
}
