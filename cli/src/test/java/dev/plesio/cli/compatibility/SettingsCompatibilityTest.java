package dev.plesio.cli.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigResolveOptions;
import dev.plesio.server.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The baseline names every setting. It is read as a node would read it, and no node is started. */
class SettingsCompatibilityTest {
    private static final Path BASELINE = Path.of(System.getProperty("plesio.root"), "compatibility/settings.conf");

    /** Recorded in place of empty defaults, which would say nothing of a value's form. */
    private static final String EXAMPLES = """
            game = arena
            game-settings.fighter-health = 120
            world { map = yard.map, maps.cellar = yard.map, collision-layers = [walls], spawn-places = [none] }
            login {
              key = "an example of a key, which is no secret"
              old-keys = ["an example of an older key, no secret either"]
              issuer = accounts
            }
            store { url = "jdbc:postgresql://127.0.0.1:5432/world", user = game, password = example }
            gateway {
              public-url = "wss://node1.example.com/play"
              origins = ["https://*.example.com"]
              trusted-proxies = ["10.0.0.0/24"]
            }
            admin.token = an-example-of-a-token-which-is-no-secret
            cluster { join = ["127.0.0.1:7355"], source-host = 127.0.0.1 }
            """;

    @Test
    void recordedConfigurationStillLoads(@TempDir Path folder) throws Exception {
        if (Boolean.getBoolean("plesio.record")) {
            Files.write(BASELINE, everySetting());
        }
        Path file = Files.copy(BASELINE, folder.resolve("node.conf"));
        Files.writeString(folder.resolve("yard.map"), "type octile\nheight 2\nwidth 2\nmap\n..\n..\n");

        Settings settings = Settings.read(file, List.of());

        assertThat(settings.store().user()).isEqualTo("game");
        assertThat(settings.network().proxies().trusted()).hasSize(1);
    }

    /** Leaves the environment out, since it may hold real secrets. */
    private static List<String> everySetting() {
        Config defaults = ConfigFactory.parseResources("reference.conf")
                .withOnlyPath("plesio")
                .resolve(ConfigResolveOptions.noSystem());
        return ConfigFactory.parseString(EXAMPLES).atKey("plesio").withFallback(defaults).entrySet().stream()
                .map(entry -> entry.getKey() + " = " + entry.getValue().render(ConfigRenderOptions.concise()))
                .sorted()
                .toList();
    }
}
