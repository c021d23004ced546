package dev.plesio.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.cli.Main;
import dev.plesio.server.node.Node;
import dev.plesio.server.settings.Settings;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that the generated parts of {@code docs/reference} match the code. {@code -Dplesio.record=true} rewrites them. */
class ReferencePagesTest {
    private static final Path PAGES = Repository.ROOT.resolve("docs/reference");

    static final int EXAMPLE_BYTES = 3 << 20;
    static final int EXAMPLE_S = 90;
    static final Duration EXAMPLE_TIME = Duration.ofMillis(1_500);

    @Test
    void settingsPageListsEverySettingAsTheNodeReadsIt() throws IOException {
        String page = check("settings.md", text -> GeneratedSections.fill(text, SettingsTable::of));

        assertThat(SettingsTable.keys())
                .isNotEmpty()
                .allSatisfy(key -> assertThat(page)
                        .as("a generated section that includes %s", key)
                        .contains("\n| `" + key + "` |"));
    }

    @Test
    void metricsPageMatchesWhatANodeServes(@TempDir Path folder) throws Exception {
        MetricsTable metrics = new MetricsTable(scrapeNewNode(folder));

        check("metrics.md", text -> GeneratedSections.fill(text, metrics::of));
    }

    @Test
    void routesPageMatchesTheRouteTable() throws IOException {
        String source = Files.readString(
                Repository.ROOT.resolve("zone-server/src/main/java/dev/plesio/server/admin/RouteTable.java"));

        check("routes.md", text -> GeneratedSections.fill(text, unused -> RoutesTable.of(source)));
    }

    @Test
    void commandsPageMatchesTheHelpTexts() throws IOException {
        check("commands.md", text -> GeneratedSections.fill(text, unused -> CommandSections.of(Main.commandLine())));
    }

    @Test
    void limitsPageMatchesTheConstants() throws IOException {
        List<Path> sources = Repository.files(".*\\.java").stream()
                .filter(file -> file.toUri().getPath().contains("/src/main/"))
                .filter(file -> !file.startsWith(Repository.ROOT.resolve("examples")))
                .toList();

        check("limits.md", new LimitValues(sources)::update);
        check("levels.md", new LimitValues(sources)::update);
    }

    @Test
    void outdatedLimitIsCorrectedInThePagesUnit() throws IOException {
        LimitValues limits = new LimitValues(Repository.files("ReferencePagesTest\\.java"));
        String page = "%s KiB<!--ReferencePagesTest.EXAMPLE_BYTES-->, %s min<!--ReferencePagesTest.EXAMPLE_S-->,"
                + " %s ms<!--ReferencePagesTest.EXAMPLE_TIME-->";

        assertThat(limits.update(page.formatted("1", "2,000", "0.3")))
                .isEqualTo(page.formatted("3,072", "1.5", "1,500"));
        assertThatThrownBy(() -> limits.update("1<!--ReferencePagesTest.GONE-->"))
                .hasMessageContaining("ReferencePagesTest.GONE");
    }

    @Test
    void outdatedSectionIsReplacedAndTheTextAroundItStays() {
        String page = "before\n<!-- generated: x -->\n\n%s\n\n<!-- end -->\nafter";

        assertThat(GeneratedSections.fill(page.formatted("old"), argument -> "$" + argument + "\n"))
                .isEqualTo(page.formatted("$x"));
    }

    /** Returns the page. */
    private static String check(String name, UnaryOperator<String> generator) throws IOException {
        Path file = PAGES.resolve(name);
        String generated = generator.apply(Files.readString(file));
        if (Boolean.getBoolean("plesio.record")) {
            Files.writeString(file, generated);
        }
        assertThat(file)
                .as("%s is out of date. Run this test with -Dplesio.record=true to rewrite it", name)
                .usingCharset("UTF-8")
                .hasContent(generated);
        return generated;
    }

    private static String scrapeNewNode(Path folder) throws Exception {
        List<String> settings = List.of(
                "gateway.port=0",
                "admin.port=0",
                "cluster.port=0",
                "admin.token=",
                "login.key=",
                "login.old-keys=",
                "store.url=",
                "store.data=" + folder,
                "world.size=64");
        try (Node node = Node.bind(Settings.read(null, settings))) {
            node.join();
            HttpResponse<String> response = HttpClient.newBuilder()
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .build()
                    .send(
                            HttpRequest.newBuilder(node.adminUrl().resolve("/metrics"))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).isEqualTo(200);
            return response.body();
        }
    }
}
