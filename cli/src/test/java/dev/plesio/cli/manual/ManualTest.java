package dev.plesio.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that no link in a Markdown file, and no mention of a page in a source file, leads nowhere. */
class ManualTest {
    private static final Path DOCS = Repository.ROOT.resolve("docs");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)]*))?\\)");
    private static final Pattern MENTION = Pattern.compile("\\b(docs/[\\w/-]+\\.md)(?:#([\\w-]+))?");
    private static final String SOURCE_FILES =
            ".*\\.(java|ts|tsx|mjs|proto|conf|yml|yaml|xml|html|sh|service|options|md)|plesio";

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<Path> pages = Repository.files(".*\\.md");
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            brokenLinks(page).forEach(link -> broken.add(Repository.ROOT.relativize(page) + ": " + link));
        }

        assertThat(pages).contains(Repository.ROOT.resolve("README.md"), DOCS.resolve("reference/limits.md"));
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageThatASourceFileMentionsExists() throws IOException {
        List<Path> sources = Repository.files(SOURCE_FILES);
        List<String> broken = new ArrayList<>();
        for (Path source : sources) {
            brokenMentions(Files.readString(source), Repository.ROOT)
                    .forEach(mention -> broken.add(Repository.ROOT.relativize(source) + ": " + mention));
        }

        assertThat(sources).contains(Repository.ROOT.resolve("config/alerts.yml"));
        assertThat(broken).isEmpty();
    }

    @Test
    void readmeLinksToEveryPage() throws IOException {
        String readme = Files.readString(Repository.ROOT.resolve("README.md"));
        List<Path> linked = LINK.matcher(readme)
                .results()
                .map(link -> Repository.ROOT.resolve(link.group(1)))
                .toList();

        assertThat(Repository.files(".*\\.md"))
                .filteredOn(page -> page.startsWith(DOCS))
                .isNotEmpty()
                .isSubsetOf(linked);
    }

    @Test
    void missingFileAndMissingHeadingAreCaught(@TempDir Path root) throws IOException {
        Path page =
                Files.writeString(Files.createDirectory(root.resolve("docs")).resolve("a.md"), """
                ## A node's `port`
                [fine](a.md#a-nodes-port) [fine](#a-nodes-port) [no file](b.md) [no heading](#ports)
                ```sh
                # ports
                ```
                """);
        // Put together here, or this file would itself mention pages that do not exist.
        String comment = "See @a.md, @a.md#a-nodes-port, @b.md and @a.md#ports.".replace("@", "docs/");

        assertThat(brokenLinks(page)).containsExactly("](b.md)", "](#ports)");
        assertThat(brokenMentions(comment, root))
                .map(mention -> mention.replace("docs/", ""))
                .containsExactly("b.md", "a.md#ports");
    }

    private static List<String> brokenLinks(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (Matcher link = LINK.matcher(withoutCodeBlocks(page)); link.find(); ) {
            if (!exists(link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1)), link.group(2))) {
                broken.add(link.group());
            }
        }
        return broken;
    }

    private static List<String> brokenMentions(String text, Path root) throws IOException {
        List<String> broken = new ArrayList<>();
        for (Matcher mention = MENTION.matcher(text); mention.find(); ) {
            if (!exists(root.resolve(mention.group(1)), mention.group(2))) {
                broken.add(mention.group());
            }
        }
        return broken;
    }

    private static boolean exists(Path file, @Nullable String anchor) throws IOException {
        return Files.exists(file) && (anchor == null || anchors(file).contains(anchor));
    }

    /** The anchors that GitHub makes from a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return withoutCodeBlocks(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private static String withoutCodeBlocks(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }
}
