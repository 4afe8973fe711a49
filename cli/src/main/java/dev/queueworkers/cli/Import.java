package dev.queueworkers.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Print a QueueWorkerSet for what another tool runs.",
        subcommands = {Import.Vapor.class, Import.Keda.class})
final class Import {
    abstract static class FromFile extends Verb {
        @Parameters(index = "0", paramLabel = "FILE")
        private Path file = Path.of("");

        abstract Imported convert(List<JsonNode> documents);

        @Override
        public final Integer call() throws IOException {
            Imported set = convert(YamlFile.read(file));
            out().print(YAMLMapper.builder()
                    .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
                    .build()
                    .writeValueAsString(set.manifest));
            out().flush();
            set.notes.forEach(note -> err().println("note: " + Terminal.plain(note)));
            return 0;
        }
    }

    @Command(name = "vapor", description = "From one environment of a vapor.yml.")
    static final class Vapor extends FromFile {
        @Option(names = "--environment", required = true, paramLabel = "NAME")
        private String environment = "";

        @Option(names = "--image", required = true, description = "The application's image.")
        private String image = "";

        @Override
        Imported convert(List<JsonNode> documents) {
            if (documents.size() != 1) {
                throw new Failure("a vapor.yml is one YAML document, and this has " + documents.size());
            }
            return VaporImport.of(documents.getFirst(), environment, image);
        }
    }

    @Command(name = "keda", description = "From a file with a ScaledObject and its Deployment.")
    static final class Keda extends FromFile {
        @Override
        Imported convert(List<JsonNode> documents) {
            return KedaImport.of(documents);
        }
    }
}
