package io.millrace.azure.deployment.internal;

import com.microsoft.azure.functions.spi.inject.FunctionInstanceInjector;
import io.millrace.appsettings.internal.HostJson;
import io.millrace.appsettings.internal.LocalSettings;
import io.millrace.azure.internal.AzureModel;
import io.millrace.azure.internal.AzureRecorder;
import io.millrace.azure.internal.Targets;
import io.millrace.azure.internal.http.HttpFunctions;
import io.millrace.azure.internal.reader.AzureApp;
import io.millrace.functions.deployment.internal.DescribedSettingsBuildItem;
import io.millrace.functions.deployment.internal.FunctionBuildItem;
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
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes a function of each method with {@code @FunctionName}. */
class AzureProcessor {
    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem("millrace-azure-functions");
    }

    @BuildStep
    AdditionalBeanBuildItem beans() {
        return AdditionalBeanBuildItem.builder()
                .addBeanClasses(AzureModel.class, Targets.class, HttpFunctions.class)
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
        OldLibraries.refuse(project.getApplicationModel().getRuntimeDependencies());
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
        AzureApp app = AzureApp.read(
                index.getIndex().getAnnotations(AzureApp.FUNCTION_NAME),
                index.getComputingIndex()::getClassByName,
                file.host,
                new AzureApp.Exclusion(
                        "millrace-azure-functions.exclude", config.exclude().orElse(List.of()), name -> false));
        app.noteOnLeftOut()
                .ifPresent(note -> System.getLogger("io.millrace.function").log(Level.INFO, note));
        app.functions()
                .forEach((method, function) -> functions.produce(new FunctionBuildItem(Optional.of(method), function)));
        described.produce(new DescribedSettingsBuildItem(app.settings()));
    }

    @BuildStep
    @Record(ExecutionTime.RUNTIME_INIT)
    void nameIgnoredKeys(AzureRecorder recorder) {
        recorder.nameIgnoredKeys();
    }

    /** It also says that local.settings.json is in force. */
    static final class HostJsonBuildItem extends SimpleBuildItem {
        final HostJson host;

        HostJsonBuildItem(HostJson host) {
            this.host = host;
        }
    }
}
