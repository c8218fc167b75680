package io.millrace.functions.internal.app;

import io.millrace.access.internal.Settings;
import io.millrace.common.internal.Failures;
import io.quarkus.runtime.ApplicationLifecycleManager;
import io.quarkus.runtime.Quarkus;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The run in which the JVM records an AOT cache for an image. The app starts as far as it can without its deploy's settings, and then
 * rehearses against the stand-ins of a jar that the image does not keep.
 */
@SuppressWarnings("SystemOut")
public final class Training {
    /** The build leaves it in its output folder, and the Containerfile puts it beside the app's. */
    public static final String KIT = "millrace-training.jar";

    private static final String SETTING = "millrace.training-run";
    private static final AtomicBoolean REHEARSED = new AtomicBoolean();

    private Training() {}

    /** Call it before anything can fail. */
    static void prepare() {
        if (Boolean.parseBoolean(System.getProperty(SETTING, System.getenv(Settings.variable(SETTING))))) {
            ApplicationLifecycleManager.setDefaultExitCodeHandler((code, failure) -> {
                if (failure != null) {
                    System.out.println(
                            "The app cannot start without the settings of its deploy, so the cache covers less of it. That does no harm.");
                }
                rehearse();
                System.out.println("The training run is complete.");
                System.exit(0);
            });
        }
    }

    static void rehearseAndStop() {
        Thread.ofPlatform().name("millrace-training").start(() -> {
            rehearse();
            Quarkus.asyncExit();
        });
    }

    private static void rehearse() {
        Path kit = Path.of(System.getProperty("java.class.path"))
                .toAbsolutePath()
                .resolveSibling("../" + KIT)
                .normalize();
        if (REHEARSED.getAndSet(true)) {
            return;
        }
        if (!Files.exists(kit)) {
            System.out.println(
                    kit
                            + " is missing, so the cache covers only the start. Use the Containerfile that 'millrace new' writes.");
            return;
        }
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {kit.toUri().toURL()}, Training.class.getClassLoader())) {
            ((Callable<?>) loader.loadClass("io.millrace.training.internal.Rehearsal")
                            .getConstructor()
                            .newInstance())
                    .call();
        } catch (Exception failure) {
            System.out.println("The rehearsal failed. " + Failures.trace(failure));
            Runtime.getRuntime().halt(1);
        }
    }
}
