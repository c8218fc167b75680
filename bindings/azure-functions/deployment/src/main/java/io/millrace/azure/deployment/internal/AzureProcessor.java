package io.millrace.azure.deployment.internal;

import com.microsoft.azure.functions.annotation.FunctionName;
import com.microsoft.azure.functions.spi.inject.FunctionInstanceInjector;
import io.millrace.appsettings.internal.HostJson;
import io.millrace.appsettings.internal.LocalSettings;
import io.millrace.azure.internal.AzureModel;
import io.millrace.azure.internal.AzureRecorder;
import io.millrace.azure.internal.Targets;
import io.millrace.functions.deployment.internal.DescribedSettingsBuildItem;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
import io.millrace.functions.deployment.internal.Mistakes;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.bootstrap.workspace.WorkspaceModule;
import io.quarkus.builder.item.SimpleBuildItem;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.ExecutionTime;
import io.quarkus.deployment.annotations.Record;
import io.quarkus.deployment.builditem.ApplicationArchivesBuildItem;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.HotDeploymentWatchedFileBuildItem;
import io.quarkus.deployment.builditem.LaunchModeBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ServiceProviderBuildItem;
import io.quarkus.deployment.pkg.builditem.BuildSystemTargetBuildItem;
import io.quarkus.deployment.pkg.builditem.CurateOutcomeBuildItem;
import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.MethodInfo;

/** Makes a function of each method with {@code @FunctionName}. */
class AzureProcessor {
    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem("millrace-azure-functions");
    }

    @BuildStep
    AdditionalBeanBuildItem beans() {
        return AdditionalBeanBuildItem.builder()
                .addBeanClasses(AzureModel.class, Targets.class)
                .setUnremovable()
                .build();
    }

    @BuildStep
    ServiceProviderBuildItem injector() {
        return ServiceProviderBuildItem.allProvidersFromClassPath(FunctionInstanceInjector.class.getName());
    }

    @BuildStep
    HostJsonBuildItem readFiles(
            CurateOutcomeBuildItem project,
            ApplicationArchivesBuildItem archives,
            BuildSystemTargetBuildItem target,
            LaunchModeBuildItem launch,
            BuildProducer<HotDeploymentWatchedFileBuildItem> watched)
            throws IOException {
        WorkspaceModule module = project.getApplicationModel().getApplicationModule();
        // A packaging build knows no module, and may have been started in any folder.
        Path folder = module == null
                ? target.getOutputDirectory().toAbsolutePath().resolveSibling("")
                : module.getModuleDir().toPath().toAbsolutePath();
        Stream.of(HostJson.FILE, LocalSettings.FILE)
                .forEach(file -> watched.produce(new HotDeploymentWatchedFileBuildItem(
                        folder.resolve(file).toString())));
        try {
            if (launch.getLaunchMode() == LaunchMode.DEVELOPMENT) {
                ProcessEnvironment.add(LocalSettings.in(folder));
            }
            Path file = Files.exists(folder.resolve(HostJson.FILE))
                    ? folder.resolve(HostJson.FILE)
                    : archives.getRootArchive().getChildPath(HostJson.FILE);
            return new HostJsonBuildItem(file == null ? HostJson.NONE : HostJson.read(file));
        } catch (IllegalArgumentException badFile) {
            throw new ConfigurationException(badFile.getMessage());
        }
    }

    @BuildStep
    void findFunctions(
            CombinedIndexBuildItem index,
            HostJsonBuildItem file,
            AzureConfig config,
            BuildProducer<FunctionBuildItem> functions,
            BuildProducer<DescribedSettingsBuildItem> described) {
        Mistakes mistakes = new Mistakes();
        Map<String, String> settings = new TreeMap<>(file.host.settings());
        List<FunctionBuildItem> found = new ArrayList<>();
        Set<String> leftOut = new TreeSet<>();
        for (AnnotationInstance annotation : index.getIndex().getAnnotations(FunctionName.class)) {
            String name = annotation.value().asString();
            if (lists(config.exclude().orElse(List.of()), name)
                    || !(file.host.functions().isEmpty() || lists(file.host.functions(), name))) {
                leftOut.add(name);
                continue;
            }
            MethodInfo method = annotation.target().asMethod();
            new AzureFunction(name, method, index.getComputingIndex(), mistakes)
                    .describe(settings)
                    .ifPresent(function -> found.add(new FunctionBuildItem(Optional.of(method), function)));
        }
        mistakes.failIfAny();
        if (!leftOut.isEmpty()) {
            System.getLogger("io.millrace.function")
                    .log(Level.INFO, "These functions are left out: " + String.join(", ", leftOut) + ".");
        }
        found.forEach(functions::produce);
        described.produce(new DescribedSettingsBuildItem(settings));
    }

    @BuildStep
    @Record(ExecutionTime.RUNTIME_INIT)
    void nameIgnoredKeys(HostJsonBuildItem file, AzureRecorder recorder) {
        recorder.nameIgnoredKeys(file.host.ignored());
    }

    private static boolean lists(List<String> names, String name) {
        return names.stream().map(String::strip).anyMatch(name::equalsIgnoreCase);
    }

    /** It also says that local.settings.json is in force. */
    static final class HostJsonBuildItem extends SimpleBuildItem {
        final HostJson host;

        HostJsonBuildItem(HostJson host) {
            this.host = host;
        }
    }
}
