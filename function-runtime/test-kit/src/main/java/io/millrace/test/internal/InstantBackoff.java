package io.millrace.test.internal;

import io.smallrye.config.ConfigSourceInterceptor;
import io.smallrye.config.ConfigSourceInterceptorContext;
import io.smallrye.config.ConfigValue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes retries follow at once in tests, unless a delay is set for the test profile itself. */
public class InstantBackoff implements ConfigSourceInterceptor {
    private static final Pattern DELAY = Pattern.compile("millrace\\.functions\\.[a-z0-9-]+\\.retry\\.(max-)?delay");

    @Override
    public @Nullable ConfigValue getValue(ConfigSourceInterceptorContext context, String name) {
        ConfigValue value = context.proceed(name);
        boolean replaced = name.startsWith("millrace.")
                && DELAY.matcher(name).matches()
                && (value == null || value.getProfile() == null);
        return replaced ? ConfigValue.builder().withName(name).withValue("10ms").build() : value;
    }
}
