package io.millrace.cli.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.access.internal.Settings;
import io.millrace.appsettings.internal.AppFolder;
import io.millrace.appsettings.internal.FunctionApp;
import io.millrace.appsettings.internal.HostJson;
import io.millrace.appsettings.internal.LocalSettings;
import io.millrace.common.internal.Failures;
import io.millrace.host.internal.records.AppDescription;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** A packaged app: the jar of a Quarkus build, or the folder that Azure's plugins make. */
public record PackagedApp(Path path) {
    private static final String WHERE =
            "Package the app, and name its target/quarkus-app/quarkus-run.jar, or its target/azure-functions/APP.";

    /** Whether what a user gave for an app is its place, rather than its name. */
    public static boolean isAPlace(String given) {
        return given.contains("/")
                || given.equals(".")
                || given.endsWith(".jar")
                || (!given.isEmpty() && Files.exists(Path.of(given, HostJson.FILE)));
    }

    public List<String> command() {
        Path jar = isAFolder() ? Installation.home().resolve("azure/host/quarkus-run.jar") : path;
        return List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar", jar.toString());
    }

    /** Differs from one build to the next. */
    public String version() throws IOException {
        return Files.getLastModifiedTime(
                        isAFolder() ? new AppFolder(path).jars().getFirst() : path)
                .toString();
    }

    /** What the app itself finds wrong with these settings. It is not started for that, and empty means that it is too old to say. */
    public Optional<List<String>> check(Session session) throws IOException, InterruptedException {
        if (!session.app().settings().containsKey(AppDescription.CHECK_SETTING)) {
            return Optional.empty();
        }
        Map<String, String> environment = new HashMap<>(session.environment());
        environment.put(Settings.variable(AppDescription.CHECK_SETTING), "true");
        try {
            return Optional.of(ask(environment, List.of(), AppDescription.CHECK_PREFIX));
        } catch (IllegalArgumentException failed) {
            return Optional.of(List.of("The app does not start: "
                    + String.valueOf(failed.getMessage()).replaceAll("\\s+", " ")));
        }
    }

    /** A session with the app's functions and defaults, and with its local.settings.json. The caller closes it. */
    public Session session(Session caller) throws IOException, InterruptedException {
        Map<String, String> environment = environment(caller);
        if (!isAFolder()) {
            return caller.with(environment, describedInTheJar());
        }
        String description = ask(environment, List.of(AppFolder.DESCRIBE), AppFolder.DESCRIBE)
                .getFirst();
        return caller.with(environment, AppDescription.read(Base64.getDecoder().decode(description)));
    }

    /** The same for a command that learns the functions from the store, and so need not have them read. */
    Session operatorsSession(Session caller) throws IOException, InterruptedException {
        if (!isAFolder()) {
            return session(caller);
        }
        Map<String, String> environment = environment(caller);
        AppFolder folder = new AppFolder(path);
        String name = FunctionApp.name(Settings.of(environment)).orElse(folder.name());
        Map<String, String> settings = new HashMap<>(folder.hostJson().settings());
        settings.put(FunctionApp.nameSetting(name), name);
        return caller.with(environment, new AppDescription(name, List.of(), List.of(), List.of(), settings));
    }

    private boolean isAFolder() {
        return Files.isDirectory(path);
    }

    /** A folder may have a local.settings.json of its own. Otherwise that of the project counts. */
    private Map<String, String> environment(Session caller) throws IOException {
        Path build = path.toAbsolutePath().normalize();
        while (build.getParent() != null && !build.endsWith("target")) {
            build = build.getParent();
        }
        Path project = Files.exists(path.resolve(LocalSettings.FILE)) ? path : build.getParent();
        Map<String, String> environment = new HashMap<>(
                project == null ? caller.environment() : LocalSettings.addedTo(caller.environment(), project));
        if (isAFolder()) {
            environment.put(AppFolder.VARIABLE, new AppFolder(path).path().toString());
        }
        return environment;
    }

    private AppDescription describedInTheJar() throws IOException {
        if (!Files.isRegularFile(path)) {
            throw new IllegalArgumentException(path + " is no file. " + WHERE);
        }
        // Quarkus' default layout keeps what it generates in a jar beside the one that is run.
        Path generated = path.resolveSibling("quarkus/generated-bytecode.jar");
        try (FileSystem jar = FileSystems.newFileSystem(Files.exists(generated) ? generated : path)) {
            return AppDescription.read(Files.readAllBytes(jar.getPath(AppDescription.RESOURCE)));
        } catch (NoSuchFileException | ZipException | ProviderNotFoundException notOurs) {
            throw new IllegalArgumentException(path + " is not a packaged Millrace app. " + WHERE, notOurs);
        }
    }

    /** Runs the app to its end, and gives what it printed after the prefix. If it fails, this throws with all that it said. */
    private List<String> ask(Map<String, String> environment, List<String> arguments, String prefix)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(command().stream(), arguments.stream()).toList())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process app = builder.start();
        app.onExit().orTimeout(2, TimeUnit.MINUTES).exceptionally(late -> app.destroyForcibly());
        try (BufferedReader output = app.inputReader(UTF_8)) {
            List<String> lines = output.lines().toList();
            if (app.waitFor() != 0) {
                throw new Unfit(lines.stream()
                        .filter(line -> !line.startsWith("\t"))
                        .map(Failures::escaped)
                        .collect(joining("\n")));
            }
            return lines.stream()
                    .filter(line -> line.startsWith(prefix))
                    .map(line -> line.substring(prefix.length()))
                    .toList();
        }
    }

    /** Its message has several lines, each fit for a terminal. */
    public static final class Unfit extends IllegalArgumentException {
        Unfit(String message) {
            super(message);
        }
    }
}
