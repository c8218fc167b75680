package io.millrace.eventhub.deployment.internal;

import io.millrace.access.internal.Settings;
import io.millrace.eventhub.internal.Connections;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.Binding;
import io.quarkus.deployment.IsDevServicesSupportedByLaunchMode;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.CuratedApplicationShutdownBuildItem;
import io.quarkus.deployment.builditem.LaunchModeBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import io.quarkus.deployment.dev.devservices.DevServicesConfig;
import io.quarkus.deployment.pkg.builditem.BuildSystemTargetBuildItem;
import io.quarkus.runtime.LaunchMode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The Dev Service: starts the local hub for every connection that the app uses and nobody has set. It gives Quarkus no
 * {@code DevServicesResultBuildItem}, because dev mode looks for Docker as soon as there is one.
 */
class LocalHubProcessor {
    /** Outlives a live reload, which runs the build steps again. */
    private static @Nullable LocalHubService devModeService;

    @BuildStep(onlyIf = {IsDevServicesSupportedByLaunchMode.class, DevServicesConfig.Enabled.class})
    void startLocalHub(
            List<FunctionBuildItem> functions,
            List<HubUseBuildItem> others,
            LocalHubConfig config,
            LaunchModeBuildItem launch,
            BuildSystemTargetBuildItem target,
            CuratedApplicationShutdownBuildItem shutdown,
            BuildProducer<RunTimeConfigurationDefaultBuildItem> defaults)
            throws IOException {
        List<Binding> local = HubUseBuildItem.all(functions, others)
                .filter(LocalHubProcessor::needsLocalHub)
                .toList();
        if (local.isEmpty()) {
            return;
        }
        Map<String, Integer> hubs = new TreeMap<>();
        // The app itself will say that a hub has no name. One that each call names cannot be known here.
        local.stream()
                .map(binding -> binding.resolve("value"))
                .filter(hub -> !hub.isEmpty() && !hub.contains("{"))
                .forEach(hub -> hubs.put(hub, config.partitions()));
        boolean forTests = launch.getLaunchMode() == LaunchMode.TEST;
        LocalHubService service = forTests ? null : devModeService;
        if (service == null) {
            service = new LocalHubService(target.getOutputDirectory(), forTests);
            shutdown.addCloseTask(service::close, false);
            devModeService = forTests ? devModeService : service;
        }
        String connection = service.serve(hubs, config);

        local.stream()
                .map(LocalHubProcessor::connectionSetting)
                .distinct()
                .forEach(setting -> defaults.produce(new RunTimeConfigurationDefaultBuildItem(setting, connection)));
        if (functions.stream()
                .allMatch(function -> needsLocalHub(function.description().trigger()))) {
            defaults.produce(new RunTimeConfigurationDefaultBuildItem("millrace.storage", service.storage()));
        }
    }

    /** Gives a sentence on how it went. */
    static String sendInDevMode(String hub, String key, String body) {
        return devModeService == null
                ? "The app is connected to a hub of its own. Use 'millrace send' for that."
                : devModeService.send(hub, key, body);
    }

    private static boolean needsLocalHub(Binding binding) {
        return binding.kind().equals(Connections.KIND)
                && Binding.SETTINGS.get(connectionSetting(binding)).isEmpty();
    }

    private static String connectionSetting(Binding binding) {
        return Settings.connection(binding.resolve("connection"));
    }
}
