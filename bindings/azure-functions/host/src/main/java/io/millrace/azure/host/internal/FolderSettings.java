package io.millrace.azure.host.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/** The defaults of the app that this host runs, below anything that a user has set. */
public final class FolderSettings implements ConfigSource {
    private final Map<String, String> values =
            new HashMap<>(FolderHost.app().map(FolderApp::settings).orElse(Map.of()));

    public FolderSettings() {
        // Or every app would send spans to a collector on its own machine that is not there.
        if (FolderHost.app().isPresent()
                && System.getenv().keySet().stream().noneMatch(name -> name.startsWith("QUARKUS_OTEL_EXPORTER_OTLP"))) {
            values.put("quarkus.otel.sdk.disabled", "true");
        }
    }

    @Override
    public Set<String> getPropertyNames() {
        return values.keySet();
    }

    @Override
    public @Nullable String getValue(String name) {
        return values.get(name);
    }

    @Override
    public String getName() {
        return "the app's folder";
    }

    @Override
    public int getOrdinal() {
        return -1;
    }
}
