package io.millrace.azure.deployment.internal;

import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.smallrye.config.ConfigMapping;
import java.util.List;
import java.util.Optional;

/** How an Azure Functions app is built. */
@ConfigMapping(prefix = "millrace-azure-functions")
@ConfigRoot(phase = ConfigPhase.BUILD_TIME)
public interface AzureConfig {
    /** The functions to leave out, by their {@code @FunctionName}, such as those with a binding that Millrace lacks. The prebuilt host reads it at its start. */
    Optional<List<String>> exclude();
}
