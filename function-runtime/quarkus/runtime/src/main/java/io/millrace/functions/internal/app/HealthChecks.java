package io.millrace.functions.internal.app;

import io.millrace.host.internal.HostHealth;
import io.smallrye.health.api.Wellness;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** Shows the host through SmallRye Health. A fault that is being retried fails only wellness, which restarts nothing. These pages have no login, so they show no exception's text. */
@Singleton
public class HealthChecks {
    private static final int MAX_FAULTS_SHOWN = 20;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final AppHost host;

    HealthChecks(AppHost host) {
        this.host = host;
    }

    @Produces
    @Singleton
    @Liveness
    HealthCheck liveness() {
        return check("millrace-calls", (health, response) -> {
            health.stuck()
                    .forEach(function ->
                            response.withData(function, "A call has outlasted its timeout and ignores its interrupt."));
            return health.stuck().isEmpty();
        });
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck readiness() {
        return check("millrace-functions", (health, response) -> {
            health.starting().forEach(function -> response.withData(function, "starting"));
            health.partitions()
                    .forEach((function, partitions) -> response.withData(
                            function,
                            (health.stopping() ? "stopping, " : "") + "on partitions "
                                    + partitions.stream()
                                            .map(held -> held.report().partition())
                                            .toList()));
            showFaults(health, response);
            return health.ready();
        });
    }

    @Produces
    @Singleton
    @Wellness
    HealthCheck wellness() {
        return check("millrace-faults", (health, response) -> {
            showFaults(health, response.withData("buffered bytes", health.bufferedBytes()));
            return health.faults().isEmpty();
        });
    }

    private HealthCheck check(String name, BiPredicate<HostHealth, HealthCheckResponseBuilder> isUp) {
        return () -> {
            HealthCheckResponseBuilder response = HealthCheckResponse.named(name);
            boolean up = host.health()
                    .map(asked -> asked.thenApply(health -> isUp.test(health, response))
                            .completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                            .join())
                    .orElse(true);
            return response.status(up).build();
        };
    }

    private static void showFaults(HostHealth health, HealthCheckResponseBuilder response) {
        for (int i = 0; i < Math.min(health.faults().size(), MAX_FAULTS_SHOWN); i++) {
            response.withData("fault " + (i + 1), health.faults().get(i).summary());
        }
    }
}
