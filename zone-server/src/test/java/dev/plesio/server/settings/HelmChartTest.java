package dev.plesio.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Renders the chart with Helm, and gives a node the settings that come out. */
class HelmChartTest {
    private static final Path ROOT = Path.of(System.getProperty("plesio.root")).toAbsolutePath();
    private static final String KEY = "  plesio.conf: ";

    private record Output(int status, String text) {}

    @Test
    void nodeAcceptsTheChartsSettingsWithTheUsersOwnOnTop(@TempDir Path folder) throws Exception {
        Output rendered = helm("template", "--set=trustNetworkPolicy=true", "--set=settings=view.radius = 40m");
        String line = rendered.text()
                .lines()
                .filter(each -> each.startsWith(KEY))
                .findFirst()
                .orElseThrow();
        String settings = new ObjectMapper().readValue(line.substring(KEY.length()), String.class);
        Path file = Files.writeString(
                folder.resolve("plesio.conf"),
                settings.replace("/opt/plesio", ROOT.toString())
                        .replace("${POD_IP}", "10.1.2.3")
                        .replace("${PLESIO_STORE}", "\"postgres://db/world\""));

        Settings read = Settings.read(file, List.of("game=", "login.guests=true", "admin.token=" + "t".repeat(32)));

        assertThat(read.network().cluster().host()).isEqualTo("10.1.2.3");
        assertThat(read.network().join()).isEmpty();
        assertThat(read.worldConfig().info().viewRadiusM()).isEqualTo(40);
    }

    @Test
    void chartPassesTheLinterWithEveryCertificate() throws Exception {
        Output linted = helm("lint", "--strict", "--set=tls.cluster=a,tls.gateway=b,tls.store=c");

        assertThat(linted.status()).as(linted.text()).isZero();
    }

    @Test
    void unguardedClusterPortAndMisspeltValuesAreRefused() throws Exception {
        assertThat(helm("template").text()).startsWith("Error").contains("set tls.cluster");
        assertThat(helm("template", "--set=tls.cluster=a,replicas=3").text())
                .startsWith("Error")
                .contains("replicas");
    }

    private static Output helm(String command, String... options) throws IOException, InterruptedException {
        List<String> words = Stream.concat(
                        Stream.of(
                                "helm", command, ROOT.resolve("dist/chart").toString(), "--set=image=game,secret=keys"),
                        Stream.of(options))
                .toList();
        Process process;
        try {
            process = new ProcessBuilder(words).redirectErrorStream(true).start();
        } catch (IOException absent) {
            assumeTrue(System.getenv("CI") != null, "needs helm");
            throw absent;
        }
        String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Output(process.waitFor(), text);
    }
}
