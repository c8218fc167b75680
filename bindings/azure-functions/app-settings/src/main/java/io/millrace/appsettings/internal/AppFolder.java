package io.millrace.appsettings.internal;

import io.millrace.store.internal.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The folder that Azure's Maven or Gradle plugin makes: the app's jar, {@code lib/}, host.json and perhaps local.settings.json. */
public record AppFolder(Path path) {
    /** The variable that names it to the prebuilt host. */
    public static final String VARIABLE = "AzureWebJobsScriptRoot";
    /** The prebuilt host's argument for printing the app's description after this text, and exiting. */
    public static final String DESCRIBE = "millrace-describe";

    public AppFolder {
        path = path.toAbsolutePath().normalize();
    }

    /** The app's own jars, of which there is usually one. */
    public List<Path> jars() throws IOException {
        List<Path> jars = jarsIn(path);
        if (jars.isEmpty()) {
            throw new IllegalArgumentException(
                    path + " holds no jar. Package the app, and name its target/azure-functions/APP.");
        }
        return jars;
    }

    public List<Path> classPath() throws IOException {
        return Stream.concat(jars().stream(), jarsIn(path.resolve("lib")).stream())
                .toList();
    }

    /** The jar's, without its version. The folder's own name often ends in a time, and is lost in an image. */
    public String name() throws IOException {
        return jars().getFirst().getFileName().toString().replaceFirst("(?i)(-\\d.*)?\\.jar$", "");
    }

    public HostJson hostJson() throws IOException {
        Path file = path.resolve(HostJson.FILE);
        return Files.exists(file) ? HostJson.read(file) : HostJson.NONE;
    }

    /** The classes that the function.json files name. Empty if there are none, as in a folder that was put together by hand. */
    public Set<String> functionClasses() throws IOException {
        Set<String> classes = new TreeSet<>();
        for (Path each : Folders.files(path)) {
            Path file = each.resolve("function.json");
            if (Files.isRegularFile(file)) {
                Optional.ofNullable(JsonFile.values(file).get("entryPoint"))
                        .ifPresent(method -> classes.add(method.replaceFirst("\\.[^.]*$", "")));
            }
        }
        return classes;
    }

    private static List<Path> jarsIn(Path folder) throws IOException {
        return Folders.files(folder).stream()
                .filter(file -> file.getFileName().toString().matches("(?i).*\\.jar"))
                .toList();
    }
}
