package io.millrace.cli.internal.project;

import io.millrace.cli.internal.session.Installation;
import io.millrace.cli.internal.session.Session;
import io.millrace.cli.internal.session.Subcommand;
import io.millrace.cli.internal.session.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Copies the archive's template, with the project's names filled in. */
@Command(name = "new", description = "Create a project with one function and its test.")
public final class NewCommand extends Subcommand {
    private static final Pattern NAME = Pattern.compile("(?=.{1,50}$)[a-z][a-z0-9]*(-[a-z0-9]+)*");
    private static final Pattern PACKAGE = Pattern.compile("[a-z][a-z0-9_]*(\\.[a-z][a-z0-9_]*)*");

    @Parameters(index = "0", paramLabel = "NAME", description = "The folder to create. Its last part names the app.")
    Path folder = Path.of("");

    @Option(
            names = "--package",
            paramLabel = "NAME",
            description = "The Java package and Maven group (default: ${DEFAULT-VALUE}).")
    String javaPackage = "com.example";

    @Mixin
    MavenRepository repository = new MavenRepository();

    @Override
    protected int run(Session session, Terminal terminal) throws IOException {
        String name = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "'" + name
                            + "' cannot name an app, its image and its Deployment. Use up to 50 lower-case letters, digits and hyphens, as in order-audit.");
        }
        if (!PACKAGE.matcher(javaPackage).matches() || !javax.lang.model.SourceVersion.isName(javaPackage)) {
            throw new IllegalArgumentException(
                    "'" + javaPackage + "' is no Java package. Write one such as com.acme.orders.");
        }
        if (Files.exists(folder) && !isEmpty(folder)) {
            throw new IllegalArgumentException(folder + " exists already, and is not empty. Choose another name.");
        }
        repository.install(session, terminal);
        Path template = Installation.home().resolve("template");
        try (Stream<Path> files = Files.walk(template)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = folder.resolve(template.relativize(file)
                        .toString()
                        .replace("PACKAGE", javaPackage.replace('.', '/'))
                        .replaceFirst("^dot-", "."));
                Files.createDirectories(copy.getParent());
                Files.writeString(
                        copy,
                        Files.readString(file)
                                .replace("@NAME@", name)
                                .replace("@PACKAGE@", javaPackage)
                                .replace("@VERSION@", Installation.version()));
            }
        }
        terminal.out().printf("""
                Created %s. In that folder:

                  mvn quarkus:dev                                  runs it on a local hub, and reloads what you change
                  mvn package                                      tests and packages it
                  millrace run target/quarkus-app/quarkus-run.jar  scales it from zero

                It needs JDK 21 and Maven 3.9, or later. If those are not your defaults, write 'millrace mvn' for 'mvn'.
                """, folder);
        return 0;
    }

    private static boolean isEmpty(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.allMatch(file -> file.endsWith(".git"));
        }
    }
}
