package io.millrace.it;

import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What tests share that work as a user does: outside the checkout, with a Maven repository that has nothing of Millrace's at first. */
abstract class Outsider extends Deployment {
    private Path command;

    /** All else comes, offline, from the repository of the build that runs this test. */
    Map<String, String> maven() {
        return Map.of(
                "MAVEN_ARGS",
                        "--batch-mode --offline -Dquarkus.analytics.disabled=true -Dmaven.repo.local=%s -Dmaven.repo.local.tail=%s"
                                .formatted(folder.resolve("m2"), System.getProperty("localRepository")),
                "MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                "JAVA_HOME", System.getProperty("java.home"));
    }

    /** Unpacks the archive to a folder with a space in its name, and uses its command through a link. */
    void useTheArchive() throws IOException {
        Path place = Files.createDirectories(folder.resolve("my tools"));
        try (DirectoryStream<Path> archives =
                Files.newDirectoryStream(Path.of(Child.inProject("deploy/distribution/target")), "*.tar.gz")) {
            Child.start(
                            Map.of(),
                            List.of(
                                    "tar",
                                    "-xzf",
                                    archives.iterator().next().toString(),
                                    "--strip-components=1",
                                    "-C",
                                    place.toString()))
                    .succeeded();
        }
        command = Files.createSymbolicLink(folder.resolve("millrace"), place.resolve("bin/millrace"));
    }

    void useAClone() {
        Child.start(
                        Map.of(),
                        List.of(
                                "git",
                                "clone",
                                "--quiet",
                                "file://" + Child.inProject(""),
                                folder.resolve("clone").toString()))
                .succeeded();
        command = folder.resolve("clone/bin/millrace");
    }

    Child millraceIn(Path where, Map<String, String> more, String... arguments) {
        Map<String, String> environment = new HashMap<>(maven());
        environment.putAll(more);
        return app(Child.start(
                where,
                environment,
                Stream.concat(Stream.of(command.toString()), Stream.of(arguments))
                        .toList()));
    }

    Child millraceIn(Path where, String... arguments) {
        return millraceIn(where, Map.of(), arguments);
    }

    /** Runs a project's jar from zero instances, on a local hub. */
    Child runFromZero(Path project, Map<String, String> more) {
        Child runner = millraceIn(
                project,
                more,
                "run",
                "target/quarkus-app/quarkus-run.jar",
                "--port",
                "0",
                "--idle-time",
                "4s",
                "--catch-up-time",
                "5s");
        connection = runner.awaitLine("^MILLRACE_CONNECTION=(.*)").group(1);
        runner.awaitLine("\\[scaler] 0 instances");
        return runner;
    }

    Path copyOfExample(String name) {
        Child.start(Map.of(), List.of("cp", "-R", Child.inProject("examples/" + name), folder.toString()))
                .succeeded();
        return folder.resolve(name);
    }
}
