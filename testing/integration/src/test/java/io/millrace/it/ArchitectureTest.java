package io.millrace.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses ALL = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/examples/"))
            .importPackages("io.millrace");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            api         | api
            common      | common
            spi         | api
            access      | common
            store       | common access
            engine      | api common spi
            state       | api common spi store engine
            host        | api common spi access store engine state
            functions   | api common spi access store engine state host
            rocksdb     | state
            jdbc        | common store engine host
            amqp        | common access
            capture     | api
            client      | common access amqp
            localhub    | common access store amqp
            source      | api common spi store engine state host amqp client
            eventhub    | api common spi access store engine host functions amqp client source localhub console
            blob        | api common spi access store state functions capture
            messaging   | api common spi access engine host functions source eventhub
            timer       | api common spi engine host functions
            queue       | api common spi access store engine state host functions
            cosmos      | api common spi access store functions
            appsettings | access store
            azure       | api common spi access store engine host functions eventhub blob timer queue cosmos appsettings
            console     | api common spi store state host amqp client source
            scaler      | common host console
            cli         | api common spi access store engine state host amqp client source localhub console scaler capture appsettings jdbc queue
            """)
    void aModuleUsesOnlyWhatItsArrowsAllow(String module, String allowed) {
        String others = "io\\.millrace\\.(?!(" + module + "|" + allowed.replace(' ', '|') + ")\\.).*";

        noClasses()
                .that()
                .resideInAPackage("io.millrace." + module + "..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(others)
                .check(ALL);
    }

    @Test
    void onlyTheExtensionsKnowQuarkus() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "io.millrace.functions..",
                        "io.millrace.eventhub..",
                        "io.millrace.test..",
                        "io.millrace.blob..",
                        "io.millrace.messaging..",
                        "io.millrace.timer..",
                        "io.millrace.queue..",
                        "io.millrace.cosmos..",
                        "io.millrace.azure..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quarkus..", "io.smallrye..", "jakarta..")
                .check(ALL);
    }

    @Test
    void whatIsSimulatedReadsNoClockOfItsOwn() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.millrace.engine..", "io.millrace.state..", "io.millrace.host..", "io.millrace.source..")
                .and()
                .haveNameNotMatching(".*\\.(env\\.Environment|view\\.AppReader|records\\.Redrive).*")
                .should()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .check(ALL);
    }

    @Test
    void anAppWithoutTheBindingsCarriesNoneOfTheirLibrariesAndNoLocalHub() throws IOException {
        assertThat(Path.of(Deployment.jarOf("examples/thermostat")).resolveSibling("quarkus-app-dependencies.txt"))
                .content()
                .contains("millrace-eventhub")
                .doesNotContain(
                        "apache.avro",
                        "kafka",
                        "reactive-messaging",
                        "gson",
                        "storage-queue",
                        "functions-java",
                        "local-hub",
                        "training",
                        "micrometer",
                        "opentelemetry");
    }

    @Test
    void noPackagesDependOnEachOtherInACircle() {
        slices().matching("io.millrace.(**)").should().beFreeOfCycles().check(ALL);
    }

    @Test
    void everyPackageIsCheckedForNulls() {
        classes()
                .that()
                .haveSimpleName("package-info")
                .should()
                .beAnnotatedWith(NullMarked.class)
                .check(ALL);
        assertThat(ALL).allMatch(type -> type.getPackage().tryGetPackageInfo().isPresent());
    }
}
