package io.millrace.benchmarks.internal;

import io.millrace.testing.internal.Child;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Starts the apps that have Azure's annotations. */
final class AzureApps {
    private AzureApps() {}

    static Child receive(boolean fromItsFolder, Map<String, String> settings, String... javaOptions) {
        return fromItsFolder
                ? folder("receive", settings, javaOptions)
                : start("testing/apps/azure", settings, javaOptions);
    }

    static Child folder(String app, Map<String, String> settings, String... javaOptions) {
        Map<String, String> all = new HashMap<>(settings);
        all.put(
                "AzureWebJobsScriptRoot",
                Child.inProject("testing/azure-apps/" + app + "/target/azure-functions/" + app));
        return start("bindings/azure-functions/host", all, javaOptions);
    }

    private static Child start(String module, Map<String, String> settings, String... javaOptions) {
        return Child.java(
                settings,
                Stream.concat(
                                Stream.of(javaOptions),
                                Stream.of(
                                        "-Dquarkus.http.host=127.0.0.1",
                                        "-Dquarkus.http.port=0",
                                        "-jar",
                                        Child.inProject(module + "/target/quarkus-app/quarkus-run.jar")))
                        .toArray(String[]::new));
    }
}
