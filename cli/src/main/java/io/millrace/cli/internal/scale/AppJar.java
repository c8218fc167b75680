package io.millrace.cli.internal.scale;

import io.millrace.cli.internal.session.Session;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipException;

/** A packaged app. */
record AppJar(Path path) {
    private static final String HUB_LIST = "META-INF/millrace/hubs";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:}]+):([^}]*)}");

    /** A hub that the app names, on the connection with this name, which is empty for the default one. */
    record NamedHub(String connection, String hub) {}

    List<String> command() {
        return List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar", path.toString());
    }

    /** Differs from one build to the next. */
    String version() throws IOException {
        return Files.getLastModifiedTime(path).toString();
    }

    /** What the build listed, with settings from the environment filled in. */
    List<NamedHub> hubs(Map<String, String> environment) throws IOException {
        if (!Files.isRegularFile(path)) {
            throw new IllegalArgumentException(
                    path + " is no file. Package the app, and name its target/quarkus-app/quarkus-run.jar.");
        }
        // Quarkus' default layout keeps what it generates in a jar beside the one that is run.
        Path generated = path.resolveSibling("quarkus/generated-bytecode.jar");
        try (FileSystem jar = FileSystems.newFileSystem(Files.exists(generated) ? generated : path)) {
            return Files.readAllLines(jar.getPath(HUB_LIST)).stream()
                    .map(line -> resolve(line, environment).split(" ", 2))
                    .map(parts -> new NamedHub(parts[0], parts[1]))
                    .toList();
        } catch (NoSuchFileException | ZipException | ProviderNotFoundException notOurs) {
            throw new IllegalArgumentException(
                    path + " is not a packaged Millrace app. Name its target/quarkus-app/quarkus-run.jar.", notOurs);
        }
    }

    private static String resolve(String text, Map<String, String> environment) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        environment.getOrDefault(Session.variable(found.group(1)), found.group(2))));
    }
}
