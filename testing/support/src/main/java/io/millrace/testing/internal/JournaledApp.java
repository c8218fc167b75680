package io.millrace.testing.internal;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Starts processes of the app whose functions benchmarks and process tests run. */
public final class JournaledApp {
    public static final String JAR = Child.inProject("testing/apps/plain/target/quarkus-app/quarkus-run.jar");

    public static final String JAR_WITH_ROCKSDB =
            Child.inProject("testing/apps/rocksdb/target/quarkus-app/quarkus-run.jar");

    /** Another app, whose functions write to PostgreSQL. */
    public static final String JAR_WITH_JDBC = Child.inProject("testing/apps/jdbc/target/quarkus-app/quarkus-run.jar");

    private JournaledApp() {}

    /** Runs one function, with settings as environment variables, and health on a free loopback port. */
    public static Child start(
            String function, String connection, String storage, Map<String, String> settings, String... javaOptions) {
        return startFrom(JAR, function, connection, storage, settings, javaOptions);
    }

    public static Child startFrom(
            String jar,
            String function,
            String connection,
            String storage,
            Map<String, String> settings,
            String... javaOptions) {
        Map<String, String> environment = new HashMap<>(settings);
        environment.putAll(Map.of(
                "MILLRACE_FUNCTIONS_" + function.replace('-', '_').toUpperCase(Locale.ROOT) + "_ENABLED",
                "true",
                "MILLRACE_CONNECTION",
                connection,
                "MILLRACE_STORAGE",
                storage));

        return Child.java(
                environment,
                Stream.concat(Stream.of(javaOptions), Stream.of("-jar", jar)).toArray(String[]::new));
    }
}
