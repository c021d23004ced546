package dev.plesio.testkit.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Client;
import dev.plesio.client.Transport;
import dev.plesio.client.bot.Bot;
import dev.plesio.client.net.Network;
import dev.plesio.game.Answer;
import dev.plesio.game.Context;
import dev.plesio.game.Entity;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.GroupKind;
import dev.plesio.game.Kind;
import dev.plesio.game.LoginRequest;
import dev.plesio.game.Manifest;
import dev.plesio.game.Metrics;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Stateful;
import dev.plesio.game.Subject;
import dev.plesio.game.Surroundings;
import dev.plesio.game.World;
import dev.plesio.game.Zone;
import dev.plesio.testkit.TestWorld;
import java.lang.reflect.Modifier;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Checks the game API, the client library and the test kit against their recorded signatures. */
class JavaCompatibilityTest {
    private static final Path BASELINE = Path.of(System.getProperty("plesio.root"), "compatibility/java-api.txt");

    /** One class of each public package. */
    private static final List<Class<?>> PACKAGES =
            List.of(Game.class, Client.class, Bot.class, Network.class, TestWorld.class);

    /** Programs call these, and do not implement them. Any other interface may gain only default methods. */
    private static final Set<Class<?>> PROVIDED = Set.of(
            Answer.class,
            Bot.class,
            Context.class,
            Entity.class,
            Group.class,
            GroupKind.class,
            Kind.class,
            LoginRequest.class,
            Manifest.class,
            Metrics.class,
            Metrics.Counter.class,
            Metrics.Histogram.class,
            Npc.class,
            Player.class,
            Rules.class,
            Stateful.class,
            Subject.class,
            Surroundings.class,
            World.class,
            Zone.class);

    private static List<String> signatures;

    @BeforeAll
    static void listSignatures() throws Exception {
        List<Class<?>> roots = new ArrayList<>();
        for (Class<?> member : PACKAGES) {
            roots.addAll(publicTypesBeside(member));
        }
        signatures = Signatures.of(roots, PROVIDED);
        if (Boolean.getBoolean("plesio.record")) {
            Files.write(BASELINE, signatures);
        }
    }

    @Test
    void programWrittenAgainstTheRecordedApiStillCompilesAndLinks() throws Exception {
        List<String> recorded = Files.readAllLines(BASELINE);

        assertThat(recorded).isNotEmpty();
        assertThat(Signatures.breaks(recorded, signatures)).isEmpty();
    }

    @Test
    void apiExposesNothingOfTheServerOrTheSimulation() {
        assertThat(signatures).noneMatch(line -> line.startsWith("server.") || line.startsWith("testkit.sim."));
    }

    @Test
    void apiExposesNoInternalsOfTheClient() {
        assertThat(signatures).noneMatch(line -> line.startsWith("client.internal."));
    }

    @Test
    void onlyRemovalsAndNewAbstractMethodsAreBreakingChanges() {
        List<String> now = Signatures.of(List.of(Transport.class), Set.of());

        assertThat(Signatures.breaks(without(now, "redial"), now)).isEmpty();
        assertThat(Signatures.breaks(now, without(now, "redial")))
                .containsExactly("gone: client.Transport: redial() gives java.util.Optional<client.Transport>");
        assertThat(Signatures.breaks(without(now, "send"), now))
                .containsExactly("new: client.Transport: implementers write send(byte[])");
    }

    private static List<String> without(List<String> lines, String word) {
        return lines.stream().filter(line -> !line.contains(word)).toList();
    }

    /**
     * Lists the public types in a class's package. Maven supplies a module as a folder or a jar, depending on the
     * phase.
     */
    private static List<Class<?>> publicTypesBeside(Class<?> member) throws Exception {
        Path home = Path.of(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
        String folder = member.getPackageName().replace('.', '/');
        List<Class<?>> types = new ArrayList<>();
        try (FileSystem jar = Files.isDirectory(home) ? null : FileSystems.newFileSystem(home);
                DirectoryStream<Path> files =
                        Files.newDirectoryStream(jar == null ? home.resolve(folder) : jar.getPath(folder), "*.class")) {
            for (Path file : files) {
                String name = file.getFileName().toString().replace(".class", "");
                Class<?> type = Class.forName(member.getPackageName() + "." + name, false, member.getClassLoader());
                if (type.getEnclosingClass() == null && Modifier.isPublic(type.getModifiers())) {
                    types.add(type);
                }
            }
        }
        return types;
    }
}
