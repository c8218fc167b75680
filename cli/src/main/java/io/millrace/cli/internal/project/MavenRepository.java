package io.millrace.cli.internal.project;

import io.millrace.cli.internal.session.Installation;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Terminal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The user's local Maven repository. */
final class MavenRepository {
    private static final Pattern IN_OPTIONS = Pattern.compile("-Dmaven\\.repo\\.local=(\\S+)");
    private static final Pattern IN_SETTINGS = Pattern.compile("<localRepository>\\s*([^<]+?)\\s*</localRepository>");

    @Option(
            names = "--repository",
            paramLabel = "DIR",
            description =
                    "The local Maven repository (default: as MAVEN_OPTS or ~/.m2/settings.xml say, or ~/.m2/repository).")
    @Nullable
    Path given;

    void install(Session session, Terminal terminal) throws IOException {
        Path ours = Installation.home().resolve("repository");
        Path theirs = given == null ? find(session.environment()) : given;
        try (Stream<Path> files = Files.walk(ours)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = theirs.resolve(ours.relativize(file));
                Files.createDirectories(copy.getParent());
                if (!Files.exists(copy) || Files.mismatch(file, copy) >= 0) {
                    Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
        terminal.out().println("Millrace " + Installation.version() + " is installed in " + theirs + ".");
    }

    private static Path find(Map<String, String> environment) throws IOException {
        String home = System.getProperty("user.home");
        Path settings = Path.of(home, ".m2", "settings.xml");
        String xml = Files.exists(settings)
                ? Files.readString(settings, StandardCharsets.ISO_8859_1).replaceAll("(?s)<!--.*?-->", "")
                : "";
        return Stream.of(
                        IN_OPTIONS.matcher(environment.getOrDefault("MAVEN_ARGS", "") + " "
                                + environment.getOrDefault("MAVEN_OPTS", "")),
                        IN_SETTINGS.matcher(xml))
                .flatMap(Matcher::results)
                .map(found ->
                        Path.of(found.group(1).replace("${user.home}", home).replace("${env.HOME}", home)))
                .findFirst()
                .orElse(Path.of(home, ".m2", "repository"));
    }
}
