package io.millrace.azure.internal;

import io.millrace.access.internal.Settings;
import io.millrace.appsettings.internal.FunctionApp;
import io.smallrye.config.ConfigSourceInterceptor;
import io.smallrye.config.ConfigSourceInterceptorContext;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.DefaultValuesConfigSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lets a Functions app's own settings stand in for those of Millrace that nobody has set. */
public class AppSettingsInterceptor implements ConfigSourceInterceptor {
    @Override
    public @Nullable ConfigValue getValue(ConfigSourceInterceptorContext context, String name) {
        ConfigValue value = context.proceed(name);
        if (isSet(value)) {
            return value;
        }
        Settings app = key -> Optional.ofNullable(context.proceed(key))
                .filter(found -> isSet(found) || !key.startsWith("millrace."))
                .map(ConfigValue::getValue)
                .or(() -> Optional.ofNullable(context.proceed(Settings.variable(key)))
                        .map(ConfigValue::getValue))
                .or(() -> fromLocalSettings(key))
                .filter(text -> !text.isBlank());
        // As a default, so that the build does not record it, and its secret, in the app.
        return (name.startsWith("millrace.")
                        ? new FunctionApp(app).get(name)
                        : value == null ? fromLocalSettings(name) : Optional.<String>empty())
                .map(text -> ConfigValue.builder()
                        .withName(name)
                        .withValue(text)
                        .withConfigSourceName(DefaultValuesConfigSource.NAME)
                        .withConfigSourceOrdinal(Integer.MIN_VALUE)
                        .build())
                .orElse(value);
    }

    /** Dev mode adds variables after its build has taken a copy of the environment. */
    private static Optional<String> fromLocalSettings(String name) {
        return name.isEmpty() ? Optional.empty() : Optional.ofNullable(System.getenv(name));
    }

    private static boolean isSet(@Nullable ConfigValue value) {
        return value != null
                && value.getValue() != null
                && !value.getValue().isEmpty()
                && value.getConfigSourceOrdinal() > 0;
    }
}
