package io.millrace.fuzz;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.internal.Child;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A short seeded run of Jazzer on each parser. {@code -Dseconds=N} runs each for that long instead. */
class FuzzTest {
    private static final int SEED = Integer.getInteger("seed", 1);
    private static final int SECONDS = Integer.getInteger("seconds", 0);

    @ParameterizedTest
    @EnumSource
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void noInputCrashesHangsOrExhaustsAParser(Parser parser, @TempDir Path corpus) throws IOException {
        System.out.println("seed " + SEED);
        Files.write(corpus.resolve("sample"), parser.sample);

        try (Child jazzer = Child.java(
                Map.of(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=" + (SECONDS > 0 ? 4 : 1),
                "-XX:+EnableDynamicAgentLoading",
                "-Djava.util.logging.config.class=java.lang.Object",
                "-Dparser=" + parser,
                "-cp",
                classPath(),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Parser.class.getName(),
                "--instrumentation_includes=io.millrace.**",
                "--custom_hook_includes=io.millrace.**",
                "--reproducer_path=target",
                "-artifact_prefix=target/" + parser + "-",
                "-seed=" + SEED,
                "-timeout=30",
                "-max_len=4096",
                SECONDS > 0 ? "-max_total_time=" + SECONDS : "-runs=10000",
                corpus.toString())) {
            jazzer.handle().onExit().join();

            assertThat(jazzer.succeeded()).containsPattern("Done \\d+ runs");
            System.out.println(parser + ": " + jazzer.lines().getLast());
        }
    }

    /** Jazzer scans all of it at each start, so it gets only what the parsers need. */
    private static String classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(
                        entry -> !entry.endsWith(".jar")
                                || entry.matches(
                                        ".*/(millrace|jazzer|jackson|assertj|byte-buddy|proton|vertx-core|netty|azure-core|azure-storage-common|reactor|reactive-streams|slf4j-api|quarkus-jackson|jspecify)[^/]*"))
                .collect(joining(File.pathSeparator));
    }
}
