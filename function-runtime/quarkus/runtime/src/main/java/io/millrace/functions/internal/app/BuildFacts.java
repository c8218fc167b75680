package io.millrace.functions.internal.app;

import io.millrace.functions.internal.Functions;
import io.millrace.functions.internal.LoadedApp;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the build has learned of the app as a whole.
 *
 * @param id differs for each build
 * @param keepsRunning why the app needs an instance even when no event waits, or empty
 * @param settings all of ours that it can have, with {@code *} for any name
 */
public record BuildFacts(String app, String id, String keepsRunning, List<String> settings) {
    /** The same for the functions that are there at run time, with each function's settings under its own name. */
    BuildFacts with(Functions functions) {
        return new BuildFacts(
                functions.loaded().map(LoadedApp::name).orElse(app),
                functions.loaded().map(LoadedApp::build).orElse(id),
                keepsRunning,
                settings.stream()
                        .flatMap(name -> name.startsWith("millrace.functions.*")
                                ? functions.descriptions().stream().map(function -> name.replace("*", function.name()))
                                : Stream.of(name))
                        .toList());
    }
}
