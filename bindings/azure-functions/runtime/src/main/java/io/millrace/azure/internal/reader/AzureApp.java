package io.millrace.azure.internal.reader;

import static java.util.stream.Collectors.joining;

import io.millrace.appsettings.internal.HostJson;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.Mistakes;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.MethodInfo;
import org.jspecify.annotations.Nullable;

/**
 * The functions of an app.
 *
 * @param settings its defaults, from its annotations and host.json
 * @param leftOut the names of those that are not to run
 */
public record AzureApp(
        Map<MethodInfo, FunctionDescription> functions, Map<String, String> settings, Set<String> leftOut) {
    static final String ANNOTATIONS = "com.microsoft.azure.functions.annotation";
    public static final String FUNCTION_NAME = ANNOTATIONS + ".FunctionName";

    /**
     * Throws one exception for all that is wrong.
     *
     * @param named each {@code @FunctionName}
     * @param classes finds the app's classes and those of its libraries, or gives null
     *
     */
    public static AzureApp read(
            Collection<AnnotationInstance> named,
            Function<DotName, @Nullable ClassInfo> classes,
            HostJson host,
            Exclusion exclusion) {
        Mistakes mistakes = new Mistakes();
        AzureApp app = new AzureApp(new LinkedHashMap<>(), new TreeMap<>(host.settings()), new TreeSet<>());
        Map<String, Set<String>> lacking = new TreeMap<>();
        for (AnnotationInstance annotation : named) {
            String name = annotation.value().asString();
            MethodInfo method = annotation.target().asMethod();
            if (lists(exclusion.names(), name)
                    || exclusion.disabled().test(name)
                    || !(host.functions().isEmpty() || lists(host.functions(), name))) {
                app.leftOut.add(name);
            } else if (!method.isSynthetic()) {
                AzureFunction function = new AzureFunction(name, method, classes, mistakes);
                function.describe(app.settings).ifPresent(description -> app.functions.put(method, description));
                if (!function.unsupported.isEmpty()) {
                    lacking.put(name, function.unsupported);
                }
            }
        }
        if (!lacking.isEmpty()) {
            mistakes.add(
                    "Millrace lacks bindings that these functions use: "
                            + lacking.entrySet().stream()
                                    .map(each -> each.getKey() + " (" + String.join(", ", each.getValue()) + ")")
                                    .collect(joining(", ")),
                    "To run the others, set " + exclusion.setting() + "="
                            + Stream.concat(exclusion.names().stream(), lacking.keySet().stream())
                                    .map(String::strip)
                                    .collect(joining(",")));
        }
        mistakes.failIfAny();
        return app;
    }

    /**
     * Which functions a user has left out.
     *
     * @param setting the one that lists their {@code names}
     */
    public record Exclusion(String setting, List<String> names, Predicate<String> disabled) {}

    public Optional<String> noteOnLeftOut() {
        return leftOut.isEmpty()
                ? Optional.empty()
                : Optional.of("These functions are left out: " + String.join(", ", leftOut) + ".");
    }

    private static boolean lists(List<String> names, String name) {
        return names.stream().map(String::strip).anyMatch(name::equalsIgnoreCase);
    }
}
