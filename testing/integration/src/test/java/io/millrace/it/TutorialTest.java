package io.millrace.it;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Child;
import io.millrace.testing.internal.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Follows docs/tutorial.md up to its deploy, on the oldest Java that is promised. */
@Tag("tools")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class TutorialTest extends Outsider {
    /** A block of code, and the file that the paragraph before it names. */
    private static final Pattern BLOCK =
            Pattern.compile("(?s)(?:`([\\w/]+\\.\\w+)`[^`]*?)?\n\n```(java|xml|properties|json|sql)\n(.*?)```");

    @Test
    void itsAppPassesItsTestAndStoresAnAverage() throws IOException {
        Postgres database = owned(new Postgres(folder));
        Map<String, String> environment =
                Map.of("JAVA_HOME", System.getenv("JDK_21_HOME"), "QUARKUS_DATASOURCE_JDBC_URL", database.url());
        useTheArchive();
        millraceIn(folder, environment, "new", "my-app").succeeded();
        Path project = folder.resolve("my-app");
        for (Matcher block = BLOCK.matcher(Files.readString(Path.of(Child.inProject("docs/tutorial.md"))));
                block.find(); ) {
            String code = block.group(3);
            Path file = project.resolve(requireNonNullElse(block.group(1), ""));
            switch (block.group(2)) {
                case "sql" -> database.execute(code);
                case "xml" ->
                    Files.writeString(
                            file, Files.readString(file).replace("\n  </dependencies>", code + "</dependencies>"));
                default -> Files.writeString(file, code, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            }
        }

        assertThat(millraceIn(project, environment, "mvn", "package").succeeded())
                .contains("Tests run: 3, Failures: 0, Errors: 0");
        Child runner = runFromZero(project, environment);
        millrace("send", "measurements", project.resolve("measurements.jsonl").toString(), "--key-field", "sensor");

        assertThat(runner.handle().info().command()).get().asString().contains("jdk-21");
        eventually(() -> database.ask("SELECT count(*) FROM averages WHERE sensor = 'boiler' AND value = 75") == 1);
    }
}
