package io.millrace.eventhub.deployment.internal;

import io.millrace.access.internal.Settings;
import io.millrace.eventhub.internal.AppDescriptions;
import io.millrace.eventhub.internal.Connections;
import io.millrace.eventhub.internal.TestConnections;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.internal.AppSettings;
import io.millrace.host.internal.records.AppDescription;
import io.millrace.spi.Binding;
import io.millrace.store.internal.Stores;
import io.quarkus.deployment.IsDevServicesSupportedByLaunchMode;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.CuratedApplicationShutdownBuildItem;
import io.quarkus.deployment.builditem.LaunchModeBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigBuilderBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import io.quarkus.deployment.dev.devservices.DevServicesConfig;
import io.quarkus.deployment.pkg.builditem.BuildSystemTargetBuildItem;
import io.quarkus.runtime.LaunchMode;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SysPropConfigSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * The Dev Service: starts the local hub for every connection that the app uses and nobody has set. A folder stands in for storage and Cosmos DB. It gives Quarkus no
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
            BuildProducer<DevConsoleBuildItem> console,
            BuildProducer<RunTimeConfigBuilderBuildItem> builders,
            BuildProducer<RunTimeConfigurationDefaultBuildItem> defaults)
            throws IOException {
        boolean forTests = launch.getLaunchMode() == LaunchMode.TEST;
        Predicate<String> isOurs =
                setting -> AppSettings.CURRENT.get(setting).isEmpty() || (forTests && isFromTheShell(setting));
        Predicate<Binding> needsLocalHub = binding -> isOurs.test(connectionSetting(binding));
        List<Binding> local =
                HubUseBuildItem.all(functions, others).filter(needsLocalHub).toList();
        List<Binding> stored = functions.stream()
                .flatMap(function -> function.description().allBindings())
                .filter(binding -> !AppDescriptions.isToAHub(binding))
                .toList();
        if (local.isEmpty() && stored.isEmpty()) {
            return;
        }
        Map<String, Integer> hubs = new TreeMap<>();
        // The app itself will say that a hub has no name. One that each call names cannot be known here.
        local.stream()
                .map(binding -> AppSettings.CURRENT.fill(binding.attribute("value")))
                .filter(hub -> !hub.isEmpty() && !hub.contains("{"))
                .forEach(hub -> hubs.put(hub, config.partitions()));
        LocalHubService service = forTests ? null : devModeService;
        if (service == null) {
            service = new LocalHubService(target.getOutputDirectory(), forTests);
            shutdown.addCloseTask(service::close, false);
            devModeService = forTests ? devModeService : service;
        }
        String connection = service.serve(hubs, config);

        Map<String, String> settings = new TreeMap<>();
        local.forEach(binding -> settings.put(connectionSetting(binding), connection));
        if (isOurs.test(Stores.SETTING)
                && functions.stream()
                        .map(function -> function.description().trigger())
                        .filter(trigger -> trigger.kind().equals(Connections.KIND))
                        .allMatch(needsLocalHub)) {
            settings.put(Stores.SETTING, service.storage());
            if (!forTests) {
                console.produce(new DevConsoleBuildItem(service.console()));
            }
        }
        Settings given = name -> isOurs.test(name) ? Optional.empty() : AppSettings.CURRENT.get(name);
        for (Binding binding : stored) {
            if (AppDescription.needsAFolder(binding, given)) {
                settings.put(connectionSetting(binding), service.storage());
            }
        }
        settings.forEach((name, value) -> defaults.produce(new RunTimeConfigurationDefaultBuildItem(
                forTests && isFromTheShell(name) ? TestConnections.PREFIX + name : name, value)));
        if (forTests) {
            builders.produce(new RunTimeConfigBuilderBuildItem(TestConnections.class));
        }
    }

    /** A variable that was exported for the command line must not lead a test to a real hub. One that is meant for tests names their profile. */
    private static boolean isFromTheShell(String setting) {
        io.smallrye.config.ConfigValue value =
                ConfigProvider.getConfig().unwrap(SmallRyeConfig.class).getConfigValue(setting);
        return value.getValue() != null
                && value.getProfile() == null
                && value.getSourceOrdinal() < SysPropConfigSource.ORDINAL
                && System.getenv().containsValue(value.getValue());
    }

    private static String connectionSetting(Binding binding) {
        return Settings.connection(AppSettings.CURRENT.fill(binding.attribute("connection")));
    }
}
