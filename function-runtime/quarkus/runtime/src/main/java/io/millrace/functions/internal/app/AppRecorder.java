package io.millrace.functions.internal.app;

import io.millrace.access.internal.StraySettings;
import io.millrace.common.internal.Failures;
import io.millrace.functions.internal.Functions;
import io.millrace.host.internal.records.AppDescription;
import io.quarkus.arc.Arc;
import io.quarkus.runtime.RuntimeValue;
import io.quarkus.runtime.annotations.Recorder;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.ConfigProvider;

/** Runs as soon as the settings can be read: before the app's ports open, its migrations run or its beans start. */
@Recorder
public class AppRecorder {
    private final RuntimeValue<HostConfig> config;

    public AppRecorder(RuntimeValue<HostConfig> config) {
        this.config = config;
    }

    public void prepareTraining() {
        Training.prepare();
    }

    public Supplier<BuildFacts> checkSettings(BuildFacts recorded, Supplier<Functions> functions) {
        BuildFacts build = recorded.with(functions.get());
        List<String> stray = StraySettings.find(ConfigProvider.getConfig().getPropertyNames(), build.settings());
        if (config.getValue().checkRun()) {
            checkAndExit(build, functions.get(), stray);
        }
        stray.forEach(problem -> System.getLogger("io.millrace.host").log(Level.WARNING, problem));
        return () -> build;
    }

    @SuppressWarnings("SystemOut")
    private static void checkAndExit(BuildFacts build, Functions functions, List<String> stray) {
        List<String> problems = new ArrayList<>(stray);
        try {
            Arc.container().instance(HostSettings.class).get().check(functions.configured(), build);
        } catch (IllegalArgumentException | ConfigurationException badSetting) {
            problems.add(Failures.message(badSetting));
        }
        problems.forEach(problem -> System.out.println(AppDescription.CHECK_PREFIX + problem));
        Runtime.getRuntime().halt(0);
    }
}
