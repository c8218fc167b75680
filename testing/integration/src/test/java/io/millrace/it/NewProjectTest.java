package io.millrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** From {@code millrace new} to a running app. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class NewProjectTest extends Outsider {
    private static final String HOT = "{\"sensor\":\"boiler\",\"value\":95.0}";

    @Test
    void fromTheArchiveAProjectIsTestedPackagedAndRunAndItsNativeSourcesHaveWhatTheyNeed() throws IOException {
        useTheArchive();

        Path project = createTestAndRun();

        assertThat(millraceIn(folder, "completion").succeeded()).contains("dead-letters", "complete -F");
        assertThat(millraceIn(folder, "new", "my-app").awaitExit()).isOne();
        assertThat(folder.resolve("m2/io/millrace/millrace-api"))
                .isDirectoryRecursivelyContaining("glob:**-sources.jar")
                .isDirectoryRecursivelyContaining("glob:**-javadoc.jar");
        millraceIn(project, "mvn", "package", "-Pnative", "-DskipTests", "-Dquarkus.native.sources-only=true")
                .succeeded();
        try (java.nio.file.FileSystem jar =
                FileSystems.newFileSystem(project.resolve("target/native-sources/my-app-1.0.0-SNAPSHOT-runner.jar"))) {
            assertThat(jar.getPath("META-INF/native-image/reflect-config.json"))
                    .content()
                    .contains(
                            "com.acme.Thermostat$Reading",
                            "com.acme.Thermostat$Alert",
                            "io.millrace.host.internal.records.Checkpoint$Extras",
                            "org.apache.qpid.proton.amqp.Symbol",
                            "com.azure.storage.blob.implementation.models.BlobsGetPropertiesHeaders");
            assertThat(jar.getPath("META-INF/native-image/proxy-config.json"))
                    .content()
                    .contains("BlobsImpl$BlobsService");
        }
    }

    @Test
    @Tag("tools")
    void fromACloneToo() {
        useAClone();

        createTestAndRun();
    }

    @Test
    @Tag("tools")
    void whereThereIsGraalVmTheExampleRunsAsANativeExecutable() throws IOException {
        Assumptions.assumeTrue(
                Child.start(Map.of(), List.of("sh", "-c", "command -v native-image"))
                                .awaitExit()
                        == 0,
                "native-image is not on the PATH");
        useTheArchive();
        millraceIn(folder, "new", "my-app").succeeded();
        millraceIn(
                        folder.resolve("my-app"),
                        "mvn",
                        "package",
                        "-Pnative",
                        "-DskipTests",
                        "-Dquarkus.native.container-build=false")
                .handle()
                .onExit()
                .join();
        startHub("readings:4", "alerts:4");
        useAzurite();

        app(Child.start(
                Map.of(
                        "MILLRACE_CONNECTION",
                        connection,
                        "MILLRACE_STORAGE",
                        storage,
                        "QUARKUS_HTTP_HOST",
                        "127.0.0.1",
                        "QUARKUS_HTTP_PORT",
                        "0"),
                List.of(folder.resolve("my-app/target/my-app-1.0.0-SNAPSHOT-runner")
                        .toString())));

        send(Stream.of(HOT), "readings");
        eventually(() -> tail("alerts").equals(List.of(HOT)));
    }

    @Test
    @Tag("tools")
    void inDevModeTheCardSendsAnEventAndAReloadKeepsTheHubsEvents() throws IOException {
        useTheArchive();
        millraceIn(folder, "new", "my-app").succeeded();
        Path project = folder.resolve("my-app");
        int port = freePort();
        Child dev = millraceIn(
                project,
                "mvn",
                "quarkus:dev",
                "-Ddebug=false",
                "-Dquarkus.console.enabled=false",
                "-Dquarkus.http.host=127.0.0.1",
                "-Dquarkus.http.port=" + port);
        dev.awaitLine("check runs on 4 of 4");
        connection =
                Files.readString(project.resolve("target/millrace-dev/env")).split("'", 3)[1];

        Browser browser = owned(new Browser()).open("http://127.0.0.1:" + port + "/q/dev-ui/extensions");
        browser.inBoth("click", "Console");
        browser.inBoth("enterFrame");
        browser.inBoth("click", "Test event");
        browser.sendInBoth(HOT, "It was handled.* alerts: \\{");
        browser.sendInBoth("nonsense", "It became a dead letter: \\S+ The body is not JSON");
        eventually(() -> tail("alerts").size() == 2);

        Path source = project.resolve("src/main/java/com/example/Thermostat.java");
        Files.writeString(source, Files.readString(source).replace("> 90", "> 10"));
        dev.awaitLine("Live reload total time");
        send(Stream.of(HOT.replace("95", "20")), "readings");
        eventually(() -> tail("alerts").size() == 3);
        assertThat(tail("alerts")).containsExactlyInAnyOrder(HOT, HOT, HOT.replace("95", "20"));

        String good = Files.readString(source);
        Files.writeString(source, good.replace("> 10", "> unknownName"));
        dev.awaitLine("unknownName");
        browser.sendInBoth(HOT.replace("95", "96"), "alerts: \\{[^}]*96");
        Files.writeString(
                source,
                good.replace("@EventHubTrigger(\"readings\")", "@EventHubTrigger(value = \"readings\", when = \"?\")"));
        browser.shows("0 running");
        browser.sendInBoth(HOT, "It waits in readings. No instance is running.");

        Files.writeString(source, good.replace("\"readings\"", "\"renamed\""));
        browser.shows("Send to renamed");
        browser.sendInBoth(HOT.replace("95", "97"), "It was handled.*alerts: \\{[^}]*97");
        assertThat(dev.lines())
                .filteredOn(line -> line.contains("Compilation Failed"))
                .hasSize(1);
    }

    private Path createTestAndRun() {
        millraceIn(folder, "new", "my-app", "--package", "com.acme").succeeded();
        Path project = folder.resolve("my-app");
        assertThat(millraceIn(project, "mvn", "package").succeeded()).contains("Tests run: 2, Failures: 0, Errors: 0");

        Child runner = runFromZero(project, Map.of());
        send(Stream.of(HOT), "readings");
        eventually(() -> tail("alerts").equals(List.of(HOT)));
        runner.terminate();
        return project;
    }
}
