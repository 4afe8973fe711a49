package dev.queueworkers.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    @Test
    void qwsKnowsTheOperatorAndTheRuntimeOnlyByTheirContracts() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.queueworkers.operator..", "dev.queueworkers.worker..", "dev.queueworkers.sandbox..")
                .check(new ClassFileImporter().importPath("target/classes"));
    }
}
