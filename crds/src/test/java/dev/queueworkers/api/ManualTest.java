package dev.queueworkers.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual's pages to each other and to the code. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Path DOCS = ROOT.resolve("docs");
    // The operator depends on this module, so its source is read instead.
    private static final Path OPERATOR = ROOT.resolve("operator/src/main/java/dev/queueworkers/operator");
    private static final Map<String, String> SECTIONS = Map.of(
            "ROUTINE", "Jobs wait",
            "WARNING", "The set is Ready, with a Warning condition",
            "RETRYING", "The set is Reconciling",
            "STALLED", "The set is Stalled");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page :
                Stream.concat(pages(ROOT).stream(), pages(DOCS).stream()).toList()) {
            for (String link : links(page)) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                if (!Files.exists(target)
                        || (parts.length > 1 && !anchors(target).contains(parts[1]))) {
                    broken.add(page + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(links(ROOT.resolve("README.md")))
                .containsAll(pages(DOCS).stream()
                        .map(page -> "docs/" + page.getFileName())
                        .toList());
    }

    @Test
    void troubleshootingListsExactlyTheReasonsOfEachSeverity() throws IOException {
        String source = Files.readString(OPERATOR.resolve("model/Reason.java"));
        assertThat(SECTIONS.keySet()).containsAll(all("\\(Severity\\.(\\w+)\\)", source));
        for (var section : SECTIONS.entrySet()) {
            assertThat(reasonsUnder(section.getValue()))
                    .as(section.getValue())
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(all("(\\w+)\\(Severity\\." + section.getKey(), source));
        }
    }

    @Test
    void troubleshootingListsEveryEvent() throws IOException {
        String source = Files.readString(OPERATOR.resolve("status/Notice.java"));
        assertThat(all("new Notice\\(\\s*\\w+,\\s*\"(\\w+)\"", source))
                .isNotEmpty()
                .isSubsetOf(reasonsUnder("Events"));
    }

    /** The words in the first column of the section's table. */
    private static List<String> reasonsUnder(String heading) throws IOException {
        String page = Files.readString(DOCS.resolve("troubleshooting.md"));
        String section = all("(?ms)^## " + heading + "$(.*?)(^## |\\z)", page).getFirst();
        return all("`(\\w+)`", String.join(" ", all("(?m)^\\|([^|]*)", section)));
    }

    private static List<Path> pages(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static List<String> links(Path page) throws IOException {
        return all("]\\((?!https?:)([^)\\s]+)\\)", prose(page).replaceAll("`[^`\n]*`", ""));
    }

    /** As GitHub makes them. */
    private static List<String> anchors(Path page) throws IOException {
        return all("(?m)^#+ (.*)$", prose(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    private static List<String> all(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
