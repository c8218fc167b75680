package io.millrace.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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
            .importPackages("io.millrace");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            api       | api
            store     | store
            engine    | api
            amqp      | amqp
            client    | amqp
            localhub  | amqp
            ledger    | store
            processor | api engine store ledger amqp client
            functions | api engine
            eventhub  | api engine functions store ledger amqp client processor localhub
            scaler    | store ledger amqp client
            cli       | api engine store ledger amqp client processor localhub scaler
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
                .resideOutsideOfPackages("io.millrace.functions..", "io.millrace.eventhub..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quarkus..", "io.smallrye..", "jakarta..")
                .check(ALL);
    }

    @Test
    void whatIsSimulatedReadsNoClockOfItsOwn() {
        noClasses()
                .that()
                .resideInAnyPackage("io.millrace.engine..", "io.millrace.processor..", "io.millrace.ledger..")
                .and()
                .haveNameNotMatching(".*\\.env\\.Environment.*")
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
