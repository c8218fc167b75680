package io.millrace.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.millrace.testing.internal.Child;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles the manual's Java, and follows its links. */
class DocsTest {
    private static final Pattern JAVA = Pattern.compile("(?s)```java\n(.*?)```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    /** {@code OwnBindingTest}, {@code OwnStoreTest} and {@code TutorialTest} compile these pages' code, and run it. */
    private static final Set<String> WITH_THEIR_OWN_TESTS = Set.of("own-binding.md", "own-store.md", "tutorial.md");

    /** What the manual leaves to the reader. */
    private static final String SURROUNDINGS = """
            import io.millrace.api.*;
            import jakarta.enterprise.context.*;
            import jakarta.inject.Inject;
            import jakarta.transaction.Transactional;
            import java.sql.*;
            import javax.sql.DataSource;
            import java.util.*;

            import io.millrace.api.Timer;
            import java.time.*;
            class Page {
                record Reading(String sensor, java.time.Instant at, double value) {}
                record Alert(String sensor, java.time.Instant at, double value) {}
                record Order(String id, String customer, double total) {}
            """;

    static Stream<Path> pages() throws IOException {
        Path root = Path.of(Child.inProject(""));
        try (Stream<Path> docs = Files.list(root.resolve("docs"))) {
            return Stream.concat(Stream.of(root.resolve("README.md"), root.resolve("CONTRIBUTING.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()
                    .stream();
        }
    }

    static Stream<String> snippets() throws IOException {
        return pages().filter(page ->
                        !WITH_THEIR_OWN_TESTS.contains(page.getFileName().toString()))
                .flatMap(page -> JAVA.matcher(contentOf(page.toFile(), UTF_8)).results())
                .map(found -> found.group(1));
    }

    @ParameterizedTest
    @MethodSource("snippets")
    void itsJavaCompiles(String snippet, @TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Page.java"), SURROUNDINGS + snippet + "}");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, "-proc:none", source.toString());

        assertThat(status).as(errors.toString(UTF_8)).isZero();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void itsLinksLeadToFilesAndHeadingsThatExist(Path page) throws IOException {
        for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as(link.group()).contains(link.group(2));
            }
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-')
                        .toLowerCase(Locale.ROOT))
                .toList();
    }
}
