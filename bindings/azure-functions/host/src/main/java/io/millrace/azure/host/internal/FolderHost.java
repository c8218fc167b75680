package io.millrace.azure.host.internal;

import io.millrace.access.internal.Settings;
import io.millrace.appsettings.internal.AppFolder;
import io.millrace.azure.internal.AppJson;
import io.millrace.azure.internal.GsonJson;
import io.millrace.common.internal.Failures;
import io.millrace.eventhub.internal.AppDescriptions;
import io.millrace.functions.internal.LoadedApp;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.DefinitionException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the app before Quarkus starts, since its functions' names are a part of the settings. */
@QuarkusMain
@SuppressWarnings("SystemOut")
public final class FolderHost {
    /** Null while the host itself is being built. */
    private static @Nullable FolderApp app;

    private FolderHost() {}

    public static void main(String... arguments) {
        Settings settings = Settings.of(System.getenv());
        try {
            FolderApp read = FolderApp.read(
                    new AppFolder(Path.of(settings.get(AppFolder.VARIABLE).orElse(""))), settings);
            app = read;
            if (List.of(arguments).contains(AppFolder.DESCRIBE)) {
                byte[] json = AppDescriptions.of(
                                read.name(),
                                read.functions(),
                                List.of(),
                                read.azure().settings())
                        .toJson();
                System.out.println(AppFolder.DESCRIBE + Base64.getEncoder().encodeToString(json));
                return;
            }
            read.azure().noteOnLeftOut().ifPresent(System.out::println);
        } catch (IOException | IllegalArgumentException | DefinitionException unfit) {
            System.out.println(unfit instanceof IOException ? Failures.describe(unfit) : unfit.getMessage());
            System.exit(1);
        }
        Quarkus.run(arguments);
    }

    static Optional<FolderApp> app() {
        return Optional.ofNullable(app);
    }

    static final class Beans {
        @Produces
        @Singleton
        LoadedApp loaded() {
            FolderApp read = app().orElseThrow();
            return new LoadedApp(read.name(), read.build(), read.loader(), read.functions());
        }

        @Produces
        @Singleton
        AppJson json() throws ReflectiveOperationException {
            return app().orElseThrow().loader().json().orElse(GsonJson.OURS);
        }
    }
}
