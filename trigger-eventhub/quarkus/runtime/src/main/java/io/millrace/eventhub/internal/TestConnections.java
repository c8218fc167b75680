package io.millrace.eventhub.internal;

import io.quarkus.runtime.configuration.ConfigBuilder;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.SmallRyeConfigBuilder;

/** In a test, lets the Dev Service's hub and store stand in for those that the environment names. */
public class TestConnections implements ConfigBuilder {
    /** The Dev Service sets this before the name of each setting that it replaces. */
    public static final String PREFIX = "millrace-test.";

    @Override
    public SmallRyeConfigBuilder configBuilder(SmallRyeConfigBuilder builder) {
        return builder.withInterceptors((context, name) -> {
            ConfigValue own = name.startsWith("millrace.") ? context.proceed(PREFIX + name) : null;
            return own == null ? context.proceed(name) : own.withName(name);
        });
    }
}
