package io.millrace.eventhub.deployment.internal;

import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.Binding;
import io.millrace.functions.internal.FunctionDescription;
import io.quarkus.deployment.IsDevServicesSupportedByLaunchMode;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.DevServicesResultBuildItem;
import io.quarkus.deployment.builditem.LaunchModeBuildItem;
import io.quarkus.deployment.dev.devservices.DevServicesConfig;
import io.quarkus.deployment.pkg.builditem.BuildSystemTargetBuildItem;
import io.quarkus.runtime.configuration.ConfigUtils;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The Dev Service: starts the local hub for every connection that the app uses and nobody has set. */
class LocalHubProcessor {
    private static final String STORAGE = "millrace.storage";

    @BuildStep(onlyIf = {IsDevServicesSupportedByLaunchMode.class, DevServicesConfig.Enabled.class})
    void startLocalHub(
            List<FunctionBuildItem> functions,
            LocalHubConfig config,
            LaunchModeBuildItem launch,
            BuildSystemTargetBuildItem target,
            BuildProducer<DevServicesResultBuildItem> services) {
        Map<String, Integer> hubs = new TreeMap<>();
        Map<String, Function<LocalHubService, String>> settings = new TreeMap<>();
        boolean allTriggersLocal = true;
        for (FunctionBuildItem item : functions) {
            FunctionDescription function = item.description();
            allTriggersLocal &= needsLocalHub(function.trigger());
            Stream.concat(Stream.of(function.trigger()), function.outputs().values().stream())
                    .filter(LocalHubProcessor::needsLocalHub)
                    .forEach(binding -> {
                        settings.put(
                                Connections.setting(binding.resolve("connection")), LocalHubService::getConnectionInfo);
                        hubs.put(binding.resolve("value"), config.partitions());
                    });
        }
        // The app itself will say that a hub has no name.
        hubs.remove("");
        if (settings.isEmpty()) {
            return;
        }
        if (allTriggersLocal && !ConfigUtils.isPropertyNonEmpty(STORAGE)) {
            settings.put(STORAGE, LocalHubService::storage);
        }
        Path folder = target.getOutputDirectory().resolve(launch.isTest() ? "millrace-test" : "millrace-dev");
        boolean keepEvents = !launch.isTest();
        int port = config.port();
        services.produce(DevServicesResultBuildItem.<LocalHubService>owned()
                .feature(EventHubProcessor.FEATURE)
                .description("The local hub")
                .serviceConfig(List.of(hubs, port, List.copyOf(settings.keySet())))
                .startable(() -> new LocalHubService(folder, keepEvents, hubs, port))
                .configProvider(settings)
                .build());
    }

    private static boolean needsLocalHub(Binding binding) {
        return binding.kind().equals(Connections.KIND)
                && !ConfigUtils.isPropertyNonEmpty(Connections.setting(binding.resolve("connection")));
    }
}
