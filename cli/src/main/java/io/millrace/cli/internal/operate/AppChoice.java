package io.millrace.cli.internal.operate;

import static java.util.stream.Collectors.joining;

import io.millrace.cli.internal.session.Session;
import io.millrace.host.internal.records.AppRecords;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.store.Store;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Finds an app's functions among those that hosts have published. */
final class AppChoice {
    @Option(
            names = "--app",
            paramLabel = "APP",
            description =
                    "Its name, if the store holds several. Or its jar or Azure Functions folder, whose settings then count too.")
    String app = "";

    List<PublishedFunction> functions(Session session) throws IOException {
        Store store = session.store();
        String app = session.appName(this.app);
        List<PublishedFunction> all = AppRecords.allFunctions(store);
        if (all.isEmpty()) {
            throw new IllegalStateException(
                    "No app has run with its checkpoints in %s. Start it once, or set MILLRACE_STORAGE and MILLRACE_STORAGE_CONTAINER as they are for it."
                            .formatted(store));
        }
        List<PublishedFunction> chosen = all.stream()
                .filter(function -> app.isEmpty() || function.app().equalsIgnoreCase(app))
                .toList();
        if (PublishedFunction.apps(chosen).size() != 1) {
            throw new IllegalArgumentException("%s Choose one of %s with --app."
                    .formatted(
                            chosen.isEmpty() ? "The store has no app '" + app + "'." : "The store holds several apps.",
                            String.join(", ", PublishedFunction.apps(all))));
        }
        return chosen;
    }

    /** All of them, if the name is null. */
    List<PublishedFunction> functions(Session session, @Nullable String name) throws IOException {
        return name == null ? functions(session) : List.of(function(session, name));
    }

    PublishedFunction function(Session session, String name) throws IOException {
        List<PublishedFunction> functions = functions(session);
        return functions.stream()
                .filter(function -> function.name().replace("-", "").equalsIgnoreCase(name.replaceAll("[-_]", "")))
                .sorted(Comparator.comparing(function -> !function.name().equalsIgnoreCase(name)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The app %s has no function '%s'. It has: %s."
                        .formatted(
                                functions.getFirst().app(),
                                name,
                                functions.stream().map(PublishedFunction::name).collect(joining(", ")))));
    }
}
