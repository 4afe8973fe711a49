package dev.queueworkers.api.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A committed file that {@code make generate} writes. */
final class GeneratedFile {
    private GeneratedFile() {}

    /** With {@code -Dgenerate}, rewrites the file first. */
    static void assertFresh(Path file, String expected) throws IOException {
        if (Boolean.getBoolean("generate")) {
            Files.writeString(file, expected);
        }
        assertThat(Files.readAllLines(file))
                .withFailMessage("%s is stale: run `make generate`", file)
                .isEqualTo(expected.lines().toList());
    }
}
