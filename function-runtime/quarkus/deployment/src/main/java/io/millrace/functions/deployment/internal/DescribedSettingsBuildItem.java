package io.millrace.functions.deployment.internal;

import io.quarkus.builder.item.MultiBuildItem;
import java.util.Map;

/** Defaults for the running app that the command line must know too. None may be a secret. */
public final class DescribedSettingsBuildItem extends MultiBuildItem {
    private final Map<String, String> settings;

    public DescribedSettingsBuildItem(Map<String, String> settings) {
        this.settings = settings;
    }

    public Map<String, String> settings() {
        return settings;
    }
}
