package io.millrace.azure.deployment.internal;

import static java.util.Objects.requireNonNullElse;

import com.microsoft.azure.functions.ExecutionContext;
import io.quarkus.test.QuarkusUnitTest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jboss.shrinkwrap.api.asset.StringAsset;

/** The arguments that each test function was called with. */
final class Seen {
    private static final Map<String, List<List<Object>>> CALLS = new ConcurrentHashMap<>();

    private Seen() {}

    static void add(ExecutionContext context, Object... arguments) {
        CALLS.computeIfAbsent(context.getFunctionName(), unused -> new CopyOnWriteArrayList<>())
                .add(Arrays.asList(arguments));
    }

    /** Takes them, so that the next test sees only its own. */
    static List<List<Object>> by(String function) {
        return requireNonNullElse(CALLS.remove(function), List.of());
    }

    /** An app on hubs of one partition, whose batches are of exactly three. */
    static QuarkusUnitTest app(String moreOfHostJson, Class<?>... classes) {
        String host =
                "{\"version\":\"2.0\",\"extensions\":{\"eventHubs\":{\"maxEventBatchSize\":3,\"minEventBatchSize\":3}}"
                        + moreOfHostJson + "}";
        return new QuarkusUnitTest()
                .withApplicationRoot(jar ->
                        jar.addClasses(classes).addClass(Seen.class).addAsResource(new StringAsset(host), "host.json"))
                .overrideConfigKey("quarkus.http.test-port", "0")
                .overrideConfigKey("millrace-local-hub.partitions", "1");
    }
}
