package dev.plesio.server.node;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.plesio.game.Game;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.SimulationOverrides;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Real nodes in this JVM, on loopback ports that the system picks. */
public final class Nodes {
    private static final List<String> USUAL = List.of(
            "gateway.port=0",
            "admin.port=0",
            "cluster.port=0",
            // A busy machine is not to be taken for a dead node.
            "cluster.allowed-pause=60s",
            "admin.token=",
            "login.key=",
            "login.old-keys=",
            "store.url=",
            "gateway.threads=2",
            "gateway.overload-after=0",
            "world.size=256",
            "world.free-spawn=true",
            "view.radius=20",
            "verify.max-age=60s");

    /** Every message goes through Kryo. */
    private static final Config PEKKO = ConfigFactory.parseString("""
            pekko.actor.serialize-messages = on
            pekko.remote.artery.bind.bind-timeout = 60s
            """);

    private static final Map<String, Path> STORES = new ConcurrentHashMap<>();

    private Nodes() {}

    static Node bind(String... assignments) throws SettingsException, StartException {
        return bind(Settings.read(null, withUsual(assignments)));
    }

    public static Node bind(Game game, String... assignments) throws SettingsException, StartException {
        return bind(Settings.readStaged(
                withUsual(assignments), new SimulationOverrides(game, List.of(), 256, new FaultLog())));
    }

    private static List<String> withUsual(String... assignments) {
        // A node that is given no store has that of the node that it joins, or a fresh one in the folder that the build
        // cleans.
        Path data = Path.of(
                System.getProperty("plesio.root"),
                "zone-server/target/stores",
                UUID.randomUUID().toString());
        data = Stream.of(assignments)
                .filter(STORES::containsKey)
                .map(STORES::get)
                .findFirst()
                .orElse(data);
        return Stream.of(USUAL, List.of("store.data=" + data), List.of(assignments))
                .flatMap(List::stream)
                .toList();
    }

    private static Node bind(Settings read) throws StartException {
        Node node = Node.bind(new Settings(
                read.worldConfig(),
                read.network(),
                read.tls(),
                read.store(),
                read.credentials(),
                read.rulesFingerprint(),
                PEKKO,
                read.warnings()));
        STORES.put("cluster.join=" + node.clusterAddress(), read.store().data());
        return node;
    }

    public static Node start(String... assignments) throws SettingsException, StartException, InterruptedException {
        Node node = bind(assignments);
        node.join();
        return node;
    }

    public static long counter(Node node, String name) {
        return node.status().counters().getOrDefault(name, 0L);
    }
}
