package io.millrace.azure.internal.http;

import io.quarkus.runtime.annotations.ConfigDocMapKey;
import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How the HTTP functions of an Azure Functions app are served. */
@ConfigMapping(prefix = "millrace.http")
@ConfigRoot(phase = ConfigPhase.RUN_TIME)
public interface HttpConfig {
    /** Their port, on the address of {@code quarkus.http.host}. 0 takes a free one. Health and metrics are not on it. */
    @WithDefault("7071")
    int port();

    /** What their routes begin with. {@code /} is nothing. */
    @WithDefault("api")
    String routePrefix();

    /** Keys, separated by commas, for every function at the level {@code FUNCTION}. */
    Optional<List<String>> key();

    /** Keys for one function at that level. */
    @ConfigDocMapKey("name")
    Map<String, List<String>> keys();

    /** Keys for every function, also at the level {@code ADMIN}. */
    Optional<List<String>> adminKey();

    /** The largest body. All the bodies in hand together may take an eighth of the heap, which so limits each too. */
    @WithDefault("100M")
    MemorySize maxBodySize();

    /** How long a client has for a request's headers, and again for its body. A body gets a second more for each 8 KB that comes. */
    @WithDefault("5s")
    Duration requestTime();
}
