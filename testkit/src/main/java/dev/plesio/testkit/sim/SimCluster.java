package dev.plesio.testkit.sim;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.connection.Porter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.world.Channel;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Group;
import dev.plesio.server.world.Player;
import dev.plesio.server.world.ToChannel;
import dev.plesio.server.world.ToGroup;
import dev.plesio.server.world.ToPlayer;
import dev.plesio.server.world.ToZone;
import dev.plesio.server.world.WorldRules;
import dev.plesio.server.world.Zone;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The nodes, and the zones and players on them. Zones are spread so that every border runs between two nodes. */
final class SimCluster {
    /** How far a node's reading of world time may be off. Nodes in one data centre agree more closely. */
    private static final int CLOCK_ERROR_MS = 5;

    final WorldRules rules;
    final Counters counters;
    final SimStore store;
    final Porter porter;
    final Transit transit = new Transit();
    final Ownership ownership;
    final Fabric fabric;
    final Entities<ZoneKey, ToZone, Zone> zones;
    final Entities<Long, ToPlayer, Player> players;
    final Entities<String, ToChannel, Channel> channels;
    final Entities<Mailbox.OfGroup, ToGroup, Group> groups;

    private final List<SimNode> nodes = new ArrayList<>();

    SimCluster(
            WorldRules rules,
            int nodeCount,
            SimStore store,
            Notary notary,
            Counters counters,
            Timeline timeline,
            SplittableRandom random) {
        this.rules = rules;
        this.store = store;
        this.counters = counters;
        this.porter = new Porter(
                rules,
                notary,
                store,
                task -> {
                    timeline.at(timeline.nowMs() + 1, task);
                    return true;
                },
                counters);
        this.ownership = new Ownership(timeline);
        this.fabric = new Fabric(timeline, random.split());
        this.zones = new Entities<>(
                timeline,
                key -> node(key.column() + (long) key.row()),
                (key, home) -> new Zone(key, rules, home, counters, home.nowMs()),
                (key, zone) -> ownership.update(key, zone.residents()));
        this.players = new Entities<>(
                timeline,
                this::node,
                (id, home) -> new Player(id, rules, home, counters, home.nowMs()),
                (id, player) -> {});
        this.channels = new Entities<>(
                timeline,
                name -> node(name.hashCode()),
                (name, home) -> new Channel(name, home, counters, home.nowMs()),
                (name, channel) -> {});
        this.groups = new Entities<>(
                timeline,
                key -> node(key.toString().hashCode()),
                (key, home) -> new Group(key, rules, home, counters, home.nowMs()),
                (key, group) -> {});
        for (int uid = 0; uid < nodeCount; uid++) {
            nodes.add(new SimNode(
                    this, uid, timeline, random.split(), random.nextInt(-CLOCK_ERROR_MS, CLOCK_ERROR_MS + 1)));
        }
    }

    /** Any number names a node. */
    SimNode node(long number) {
        return nodes.get(Math.floorMod(number, nodes.size()));
    }

    void dismissClients() {
        nodes.forEach(SimNode::dismissClients);
    }

    void stop() {
        fabric.shutDown();
        Stream.of(players, groups, zones, channels).forEach(Entities::stopAll);
    }

    boolean isEmpty() {
        return zones.size() == 0
                && players.size() == 0
                && channels.size() == 0
                && groups.size() == 0
                && nodes.stream().allMatch(SimNode::isEmpty);
    }
}
