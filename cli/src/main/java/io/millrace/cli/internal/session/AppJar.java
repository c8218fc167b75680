package io.millrace.cli.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.access.internal.Settings;
import io.millrace.appsettings.internal.LocalSettings;
import io.millrace.host.internal.records.AppDescription;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipException;

/** A packaged app. */
public record AppJar(Path path) {
    public List<String> command() {
        return List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar", path.toString());
    }

    /** Differs from one build to the next. */
    public String version() throws IOException {
        return Files.getLastModifiedTime(path).toString();
    }

    /** What the app itself finds wrong with these settings. It is not started for that, and empty means that it is too old to say. */
    public Optional<List<String>> check(Map<String, String> environment) throws IOException, InterruptedException {
        if (!description().settings().containsKey(AppDescription.CHECK_SETTING)) {
            return Optional.empty();
        }
        ProcessBuilder builder = new ProcessBuilder(command()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment().put(Settings.variable(AppDescription.CHECK_SETTING), "true");
        Process app = builder.start();
        app.onExit().orTimeout(2, TimeUnit.MINUTES).exceptionally(late -> app.destroyForcibly());
        try (BufferedReader output = app.inputReader(UTF_8)) {
            List<String> lines = output.lines().toList();
            return Optional.of(
                    app.waitFor() == 0
                            ? lines.stream()
                                    .filter(line -> line.startsWith(AppDescription.CHECK_PREFIX))
                                    .map(line -> line.substring(AppDescription.CHECK_PREFIX.length()))
                                    .toList()
                            : List.of("The app does not start: "
                                    + lines.stream()
                                            .filter(line -> !line.startsWith("\t"))
                                            .map(String::strip)
                                            .collect(joining(" "))));
        }
    }

    public AppDescription description() throws IOException {
        if (!Files.isRegularFile(path)) {
            throw new IllegalArgumentException(
                    path + " is no file. Package the app, and name its target/quarkus-app/quarkus-run.jar.");
        }
        // Quarkus' default layout keeps what it generates in a jar beside the one that is run.
        Path generated = path.resolveSibling("quarkus/generated-bytecode.jar");
        try (FileSystem jar = FileSystems.newFileSystem(Files.exists(generated) ? generated : path)) {
            return AppDescription.read(Files.readAllBytes(jar.getPath(AppDescription.RESOURCE)));
        } catch (NoSuchFileException | ZipException | ProviderNotFoundException notOurs) {
            throw new IllegalArgumentException(
                    path + " is not a packaged Millrace app. Name its target/quarkus-app/quarkus-run.jar.", notOurs);
        }
    }

    /** A session with the app's defaults, and with the local.settings.json of the project that it was built in. The caller closes it. */
    public Session session(Session caller) throws IOException {
        Path build = path.toAbsolutePath().normalize();
        while (build.getParent() != null && !build.endsWith("target")) {
            build = build.getParent();
        }
        Path project = build.getParent();
        return caller.with(
                project == null ? caller.environment() : LocalSettings.addedTo(caller.environment(), project),
                description());
    }
}
