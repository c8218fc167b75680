package io.millrace.azure.internal;

import static java.util.stream.Collectors.joining;

import io.millrace.appsettings.internal.FunctionApp;
import io.millrace.appsettings.internal.HostJson;
import io.millrace.common.internal.Failures;
import io.millrace.functions.internal.AppSettings;
import io.quarkus.runtime.annotations.Recorder;
import java.lang.System.Logger.Level;
import java.util.stream.Stream;

/** Says once, at start, what an app's configuration asks for in vain. */
@Recorder
public class AzureRecorder {
    public void nameIgnoredKeys() {
        String keys = Stream.of(
                        AppSettings.CURRENT.get(HostJson.IGNORED).stream(),
                        new FunctionApp(AppSettings.CURRENT).idleKeys().stream(),
                        System.getenv().keySet().stream().filter(HostJson::overridesInVain))
                .flatMap(some -> some)
                .map(key -> key.replace(':', '.'))
                .collect(joining(", "));
        if (!keys.isEmpty()) {
            System.getLogger("io.millrace.function")
                    .log(Level.WARNING, "These keys of host.json have no effect here: " + Failures.escaped(keys) + ".");
        }
    }
}
