package io.millrace.functions.internal;

import io.millrace.access.internal.Settings;
import io.millrace.spi.Binding;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.ConfigValue;

/** The running app's settings. */
public final class AppSettings {
    public static final Settings CURRENT = name ->
            ConfigProvider.getConfig().getOptionalValue(name, String.class).filter(value -> !value.isBlank());

    private AppSettings() {}

    /** The binding with each {@code ${setting:default}} filled in. */
    public static Binding resolve(Binding binding) {
        Map<String, String> filled = new TreeMap<>(binding.attributes());
        filled.replaceAll((name, text) -> CURRENT.fill(text));
        return new Binding(binding.kind(), filled);
    }

    /** Whether somebody has set it, as opposed to its having a default. */
    static boolean isSet(String name) {
        ConfigValue value = ConfigProvider.getConfig().getConfigValue(name);
        return value.getValue() != null && value.getSourceOrdinal() > 0;
    }
}
