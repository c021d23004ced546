package dev.plesio.testkit.sim;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.KryoCodec;
import dev.plesio.server.connection.Porter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.world.Channel;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Group;
import dev.plesio.server.world.Movable;
import dev.plesio.server.world.Mover;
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

    private static final List<Long> RECHECKS_MS = List.of(0L, 1_300L);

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

    private final Timeline timeline;
    private final SplittableRandom random;
    private final KryoCodec codec = new KryoCodec();

    /** Every node that has ever run, by its UID. */
    private final List<SimNode> byUid = new ArrayList<>();

    /** The latest at each address. */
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
        this.timeline = timeline;
        this.random = random;
        this.store = store;
        this.counters = counters;
        counters.logTo(rules.game().log());
        this.porter = new Porter(
                rules,
                notary,
                store,
                task -> {
                    timeline.at(timeline.nowMs() + 1, task);
                    return true;
                },
                counters);
        this.ownership = new Ownership(rules, timeline);
        this.fabric = new Fabric(timeline, random.split());
        this.zones = new Entities<>(
                timeline,
                key -> homeOf(key.column() + (long) key.row()),
                (key, home) -> mover(new Mailbox.OfZone(key), new Zone(key, rules, home, counters, home.nowMs()), home),
                (key, zone) -> ownership.update(key, zone == null ? List.of() : zone.residents()));
        this.players = new Entities<>(
                timeline,
                this::homeOf,
                (id, home) ->
                        mover(new Mailbox.OfPlayer(id), new Player(id, rules, home, counters, home.nowMs()), home),
                (id, player) -> {});
        this.channels = new Entities<>(
                timeline,
                name -> homeOf(name.hashCode()),
                (name, home) ->
                        mover(new Mailbox.OfChannel(name), new Channel(name, home, counters, home.nowMs()), home),
                (name, channel) -> {});
        this.groups = new Entities<>(
                timeline,
                key -> homeOf(key.toString().hashCode()),
                (key, home) -> mover(key, new Group(key, rules, home, counters, home.nowMs()), home),
                (key, group) -> {});
        for (int address = 0; address < nodeCount; address++) {
            nodes.add(newNode());
        }
    }

    /** Any number names an address. */
    SimNode node(long number) {
        return nodes.get(Math.floorMod(number, nodes.size()));
    }

    SimNode withUid(long uid) {
        return byUid.get(Math.toIntExact(uid));
    }

    /** Starts a node at an address that has none. What belongs there moves back. */
    void start(int address) {
        if (!node(address).isOut()) {
            throw new IllegalStateException("node " + address + " is still in the cluster");
        }
        nodes.set(address, newNode());
        rebalance();
    }

    /** Has all that is on a node move away. */
    void vacate(SimNode node) {
        node.dismissClients();
        node.putOut();
        rebalance();
    }

    boolean hasAnythingOn(SimNode node) {
        return all().anyMatch(entities -> !entities.on(node).isEmpty());
    }

    /** Its machines lose their memory, and its sockets close. The others go on sending to it. */
    void kill(SimNode node) {
        List<ZoneKey> lostZones = zones.on(node);
        ownership.duplicates.allowUntilRemoval(players.on(node));
        node.die();
        all().forEach(entities -> forgetAll(entities, node));
        lostZones.forEach(zone -> ownership.duplicates.allowUntilRemoval(ownership.touchedBy(zone)));
    }

    /** The others give up on a node that is dead, and take over. */
    void remove(SimNode node) {
        node.putOut();
        ownership.duplicates.noteRemoval();
        RECHECKS_MS.forEach(delayMs -> timeline.at(timeline.nowMs() + delayMs, () -> {
            all().forEach(Entities::recheck);
            nodes.forEach(SimNode::recheck);
        }));
    }

    /** A machine has begun anew without its memory, though no node was lost: its actor failed, or its move broke. */
    void noteStateLost(Mailbox machine) {
        if (machine instanceof Mailbox.OfPlayer player) {
            ownership.duplicates.allowUntilNextReport(player.id());
        } else if (machine instanceof Mailbox.OfZone zone) {
            ownership.touchedBy(zone.zone()).forEach(ownership.duplicates::allowUntilNextReport);
        }
    }

    void dismissClients() {
        nodes.forEach(SimNode::dismissClients);
    }

    void stop() {
        fabric.shutDown();
        all().forEach(Entities::stopAll);
    }

    boolean isEmpty() {
        return zones.size() == 0
                && players.size() == 0
                && channels.size() == 0
                && groups.size() == 0
                && nodes.stream().filter(SimNode::isAlive).allMatch(SimNode::isEmpty);
    }

    private void rebalance() {
        all().forEach(Entities::rebalance);
    }

    private SimNode newNode() {
        SimNode node = new SimNode(
                this, byUid.size(), timeline, random.split(), random.nextInt(-CLOCK_ERROR_MS, CLOCK_ERROR_MS + 1));
        byUid.add(node);
        return node;
    }

    /** The node at that address, or else the next that is in the cluster. */
    private SimNode homeOf(long number) {
        int first = Math.floorMod(number, nodes.size());
        for (int i = 0; i < nodes.size(); i++) {
            if (!node(first + i).isOut()) {
                return node(first + i);
            }
        }
        throw new IllegalStateException("no node is left");
    }

    private <M, T extends Movable<M>> Mover<M, T> mover(Mailbox mailbox, T machine, SimNode home) {
        return new Mover<>(mailbox, machine, home, codec, counters);
    }

    private Stream<Entities<?, ?, ?>> all() {
        return Stream.of(players, groups, zones, channels);
    }

    private static <K> void forgetAll(Entities<K, ?, ?> entities, SimNode node) {
        entities.on(node).forEach(entities::forget);
    }
}
