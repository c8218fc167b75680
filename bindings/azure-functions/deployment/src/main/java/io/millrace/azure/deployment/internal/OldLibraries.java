package io.millrace.azure.deployment.internal;

import io.quarkus.maven.dependency.ResolvedDependency;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** With our pom, an app and Millrace share one class path. These are the libraries of which an old version would break Millrace. */
final class OldLibraries {
    /** By a pattern for the group and artifact, the oldest version that serves. */
    private static final Map<String, String> OLDEST = Map.of(
            "com\\.fasterxml\\.jackson\\.core:jackson-(core|databind|annotations)", "2.18",
            "com\\.google\\.code\\.gson:gson", "2.8",
            "com\\.azure:azure-core", "1.55",
            "com\\.azure:azure-storage-(blob|common)", "12.29",
            "com\\.azure:azure-storage-queue", "12.27",
            "com\\.azure:azure-identity", "1.14",
            "com\\.azure:azure-cosmos", "4.60",
            "io\\.projectreactor:reactor-core", "3.4.41",
            "org\\.jboss\\.resteasy:resteasy-(client|core|jaxrs)", "6");

    private OldLibraries() {}

    static void refuse(Collection<ResolvedDependency> libraries) {
        List<String> old = libraries.stream()
                .flatMap(library -> OLDEST.entrySet().stream()
                        .filter(rule -> (library.getGroupId() + ":" + library.getArtifactId()).matches(rule.getKey())
                                && Arrays.compare(numbers(library.getVersion()), numbers(rule.getValue())) < 0)
                        .map(rule -> "%s:%s is %s, and must be %s or later"
                                .formatted(
                                        library.getGroupId(),
                                        library.getArtifactId(),
                                        library.getVersion(),
                                        rule.getValue())))
                .sorted()
                .toList();
        if (!old.isEmpty()) {
            throw new ConfigurationException(
                    "These libraries are too old to share a class path with Millrace: " + String.join("; ", old)
                            + ". Remove their versions from the pom. Or keep the app's own pom, and give its target/azure-functions/APP to 'millrace run'.");
        }
    }

    private static long[] numbers(String version) {
        return Pattern.compile("\\d{1,18}")
                .matcher(version)
                .results()
                .mapToLong(number -> Long.parseLong(number.group()))
                .toArray();
    }
}
