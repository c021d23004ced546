package dev.plesio.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.runtime.WorldConfig;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test compiles a game and packs it into a jar, as a studio does. */
class GameJarTest {
    private static final String SERVICE = "META-INF/services/dev.plesio.game.Game";
    private static final String HERO = "rules.players(dev.plesio.server.sample.Samples.Hero.class);";

    private static final String MAPS =
            "rules.map(\"main\", \"/maps/old town.tmx\"); rules.map(\"crypt\", \"maps/crypt.map\");";
    private static final String TOWN = """
            <map width="4" height="1" tilewidth="10" tileheight="10">
              <tileset firstgid="1" source="../art/walls.tsx"/>
              <layer width="4" height="1"><data encoding="csv">0,0,0,1</data></layer>
              <objectgroup><object template="start.tx" x="15" y="5"/></objectgroup>
            </map>""";

    @TempDir
    Path folder;

    /** What the jar holds besides the game. */
    private final Map<String, String> files = new HashMap<>(Map.of(
            "maps/old town.tmx",
            TOWN,
            "maps/start.tx",
            "<template><object type='start'/></template>",
            "art/walls.tsx",
            "<tileset><tile id='0'><properties><property name='collides' value='true'/></properties></tile></tileset>",
            "maps/crypt.map",
            grid(2)));

    @Test
    void mapsComeFromTheJarWithTheirTilesetsAndTemplates() throws IOException, SettingsException {
        WorldConfig config =
                Settings.readWorld(null, List.of("game=" + jar("my games #1/é.jar", "studio.Tower", "", MAPS)));

        assertThat(widths(config)).isEqualTo(Map.of("main", 4, "crypt", 2));
        assertThat(config.info().terrain().isBlocked(3, 0)).isTrue();
        assertThat(config.maps().gameMap("main").places())
                .extracting(Place::type)
                .containsExactly("start");
        assertThat(config.spawnPoints().points()).containsExactly(Vec3.of(1.5, 0.5));
    }

    @Test
    void operatorReplacesAndAddsMaps() throws IOException, SettingsException {
        String game = "game=" + jar("tower.jar", "studio.Tower", "", MAPS);
        Path yard = Files.writeString(folder.resolve("yard.map"), grid(7));
        Path file = Files.writeString(
                folder.resolve("node.conf"), "plesio.world.maps { crypt = yard.map, pit-2 = yard.map }");

        assertThat(widths(Settings.readWorld(file, List.of(game))))
                .isEqualTo(Map.of("main", 4, "crypt", 7, "pit-2", 7));
        assertThat(widths(Settings.readWorld(null, List.of(game, "world.size=9"))))
                .isEqualTo(Map.of("main", 9, "crypt", 2));
        assertThat(widths(Settings.readWorld(null, List.of(game, "world.size=9", "world.map=" + yard))))
                .containsEntry("main", 7);
    }

    @Test
    void mapThatLacksItsTilesetIsNamedWithItsGame() throws IOException {
        files.remove("art/walls.tsx");
        String game = "game=" + jar("tower.jar", "studio.Tower", "", MAPS);

        assertThatThrownBy(() -> Settings.readWorld(null, List.of(game)))
                .hasMessageStartingWith(
                        "the map main of the game tower: maps/old town.tmx, line 2: cannot read the tileset");
    }

    @Test
    void fileInTheJarIsPreferredToTheServersOfTheSameName() throws IOException, SettingsException {
        String saltmere = "dev/plesio/server/maps/saltmere.tmx";
        files.put(saltmere, grid(3));
        Path jar = jar("copy.jar", "studio.Tower", "", "rules.map(\"copy\", \"" + saltmere + "\");");

        assertThat(widths(Settings.readWorld(null, List.of("game=" + jar)))).isEqualTo(Map.of("main", 512, "copy", 3));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            world.maps.main=a.tmx  | The main map is world.map
            world.maps.a.b=a.tmx   | there is no setting world.maps.a.b: a map's name is 1 to 32 of
            world.maps=a.tmx       | world.maps is a section
            world.maps.pit=no.tmx  | world.maps.pit: no.tmx: no such file
            """)
    void invalidAdditionalMapIsNamed(String assignment, String complaint) {
        assertThatThrownBy(() -> Settings.readWorld(null, List.of("world.size=64", assignment)))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void gameLoadsFromAPathWithSpaces() throws IOException, SettingsException {
        Path jar = jar("my games #1/Tower Defence.JAR", "studio.Tower", "", HERO);

        GameDefinition game = load(jar);

        assertThat(game.name()).isEqualTo("tower");
        assertThat(game.registry().route("sample.v1.Knock")).isPresent();
    }

    @Test
    void pathInAFileIsRelativeToThatFile() throws IOException, SettingsException {
        jar("lib/tower.jar", "studio.Tower", "", HERO);
        Path file = Files.createDirectory(folder.resolve("conf")).resolve("node.conf");
        Files.writeString(file, "plesio { game = \"../lib/tower.jar\", world.size = 64 }");

        assertThat(Settings.read(file, List.of()).worldConfig().game().name()).isEqualTo("tower");
    }

    @Test
    void classInTheJarIsPreferredToTheServersOfTheSameName() throws IOException, SettingsException {
        Path jar = jar("copy.jar", SameNamedGame.class.getName(), "", HERO);

        assertThat(load(jar).registry().kinds()).hasSize(1);
    }

    @Test
    void missingFileAndFileThatIsNoJarAreNamed() throws IOException {
        Path missing = folder.resolve("missing.jar");
        Path text = Files.writeString(folder.resolve("text.jar"), "not a jar");

        assertRefused(missing, missing + " is not a file");
        assertRefused(text, "cannot load the game " + text);
        assertRefused(folder.resolve("tower.zip"), "Give a file that ends in .jar, or one of: none");
    }

    @Test
    void jarMustNameOneGameThatItHas() throws IOException {
        assertRefused(pack("none.jar", Map.of()), "must name one class in META-INF/services/dev.plesio.game.Game");
        assertRefused(pack("typo.jar", Map.of(SERVICE, bytes("studio.Towr"))), "studio.Towr not found");
        assertRefused(pack("other.jar", Map.of(SERVICE, bytes("dev.plesio.game.Address"))), "not a subtype");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public Tower() { throw new IllegalStateException("no loot"); } | ''  | failed to start: java.lang.IllegalStateException: no loot
            static final int N = Integer.parseInt("x");                    | ''  | failed to start: java.lang.NumberFormatException
            private Tower() {}                                             | ''  | public no-arg constructor
            '' | throw new RuntimeException("no loot", new Exception("why"));    | failed to start: java.lang.RuntimeException: no loot
            '' | throw new AssertionError("no loot");                            | failed to start: java.lang.AssertionError: no loot
            '' | rules.players(dev.plesio.server.sample.Samples.Braggart.class);   | the game tower is defined wrongly: sample.v1.Purse.coins
            '' | rules.map("pit", "pit.tmx");                                    | the map pit of the game tower: pit.tmx: no such file in the game
            """)
    void gameThatCannotStartStopsTheNodeWithTheCause(String member, String definition, String complaint)
            throws IOException {
        assertRefused(jar("tower.jar", "studio.Tower", member, definition), complaint);
    }

    private static String grid(int width) {
        return "type octile\nheight 1\nwidth " + width + "\nmap\n" + ".".repeat(width) + "\n";
    }

    private static Map<String, Integer> widths(WorldConfig rules) {
        return rules.maps().gameMaps().stream()
                .collect(Collectors.toMap(
                        MapRegistry.GameMap::name, gameMap -> gameMap.terrain().width()));
    }

    private static void assertRefused(Path jar, String complaint) {
        assertThatThrownBy(() -> load(jar))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(complaint);
    }

    private static GameDefinition load(Path jar) throws SettingsException {
        return Settings.read(null, List.of("game=" + jar, "world.size=64"))
                .worldConfig()
                .game();
    }

    private Path jar(String name, String game, String member, String definition) throws IOException {
        int dot = game.lastIndexOf('.');
        String simple = game.substring(dot + 1);
        Path source = Files.writeString(
                folder.resolve(simple + ".java"), """
                package %s;
                public final class %s implements dev.plesio.game.Game {
                    %s
                    public void define(dev.plesio.game.Rules rules) { %s }
                }
                """.formatted(game.substring(0, dot), simple, member, definition));
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), source.toString());
        assertThat(status).isZero();
        String entry = game.replace('.', '/') + ".class";
        Map<String, byte[]> entries =
                new HashMap<>(Map.of(SERVICE, bytes(game), entry, Files.readAllBytes(folder.resolve(entry))));
        files.forEach((path, text) -> entries.put(path, bytes(text)));
        return pack(name, entries);
    }

    private Path pack(String name, Map<String, byte[]> entries) throws IOException {
        Path jar = folder.resolve(name);
        Files.createDirectories(jar.getParent());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
