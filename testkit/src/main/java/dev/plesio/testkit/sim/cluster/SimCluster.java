package dev.plesio.testkit.sim.cluster;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.ActorFactory;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.PinnedZones;
import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.recovery.CheckpointExchange;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.login.Authenticator;
import dev.plesio.server.core.social.ChannelActor;
import dev.plesio.server.core.social.GroupActor;
import dev.plesio.server.core.zone.ZoneActor;
import dev.plesio.testkit.sim.FakeAuth;
import dev.plesio.testkit.sim.SimScheduler;
import dev.plesio.testkit.sim.invariants.EntitiesInTransit;
import dev.plesio.testkit.sim.invariants.OwnershipCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The simulated nodes and the actors on them. Zones are placed so that every border runs between two nodes. */
public final class SimCluster {
    /** The largest error in a node's world time. Real nodes in one data centre agree more closely. */
    private static final int CLOCK_ERROR_MS = 5;

    private static final List<Long> RECHECKS_MS = List.of(0L, 1_300L);

    public final WorldConfig config;
    public final Counters counters;
    final SimStore store;
    final Authenticator authenticator;
    public final EntitiesInTransit inTransit = new EntitiesInTransit();
    public final OwnershipCheck ownershipCheck;
    public final SimNetwork network;
    public final SimSharding<ZoneKey, ToZone, ZoneActor> zones;
    public final SimSharding<Long, ToPlayer, PlayerActor> players;
    public final SimSharding<String, ToChannel, ChannelActor> channels;
    public final SimSharding<ActorAddress.OfGroup, ToAnyActor, GroupActor> groups;

    private final SimScheduler scheduler;
    private final SplittableRandom random;

    /** Every node that has ever run, by its UID. */
    private final List<SimNode> byUid = new ArrayList<>();

    /** The most recent node at each address. */
    private final List<SimNode> nodes = new ArrayList<>();

    /** The nodes that the others count on, also those that are leaving or have died unnoticed. */
    private final List<SimNode> members = new ArrayList<>();

    /** Until then, an actor that starts may be on a shard that has just moved. */
    private long claimUntilMs;

    public SimCluster(
            WorldConfig config,
            int nodeCount,
            SimStore store,
            FakeAuth auth,
            Counters counters,
            SimScheduler scheduler,
            SplittableRandom random) {
        this.config = config;
        this.scheduler = scheduler;
        this.random = random;
        this.store = store;
        this.counters = counters;
        counters.logTo(config.game().log());
        this.authenticator = new Authenticator(
                config,
                "",
                auth,
                store,
                task -> {
                    scheduler.at(scheduler.nowMs() + 1, task);
                    return true;
                },
                counters);
        this.ownershipCheck = new OwnershipCheck(config, scheduler);
        this.network = new SimNetwork(scheduler, random.split());
        this.zones = new SimSharding<>(
                this,
                scheduler,
                key -> homeOf(key.column() + (long) key.row()),
                (key, home) -> factoryOn(home).zone(key),
                this::observe);
        this.players = new SimSharding<>(
                this, scheduler, this::homeOf, (id, home) -> factoryOn(home).player(id), (id, player) -> {});
        this.channels = new SimSharding<>(
                this,
                scheduler,
                name -> homeOf(name.hashCode()),
                (name, home) -> factoryOn(home).channel(name),
                (name, channel) -> {});
        this.groups = new SimSharding<>(
                this,
                scheduler,
                key -> homeOf(key.toString().hashCode()),
                (key, home) -> factoryOn(home).group(key),
                (key, group) -> {});
        for (int address = 0; address < nodeCount; address++) {
            nodes.add(newNode());
        }
        startPinnedZones();
        scheduler.every(() -> PinnedZones.EVERY_MS, this::startPinnedZones);
        onMembersChanged();
    }

    /** Returns false once the cluster has stopped. */
    private boolean startPinnedZones() {
        nodes.stream()
                .filter(node -> node.isAlive() && !network.isDown())
                .findFirst()
                .ifPresent(node -> new PinnedZones(config, store, node).start());
        return !network.isDown();
    }

    /** The node at an address, modulo the number of nodes. */
    public SimNode node(long number) {
        return nodes.get(Math.floorMod(number, nodes.size()));
    }

    /** The address of the node that has a running zone. */
    public int addressOf(ZoneKey zone) {
        return IntStream.range(0, nodes.size())
                .filter(address -> zones.on(node(address)).contains(zone))
                .findFirst()
                .orElseThrow();
    }

    SimNode withUid(long uid) {
        return byUid.get(Math.toIntExact(uid));
    }

    /** Starts a node at an address that has none. The actors that belong there migrate back. */
    public void start(int address) {
        if (!node(address).isRemoved()) {
            throw new IllegalStateException("node " + address + " is still in the cluster");
        }
        nodes.set(address, newNode());
        onMembersChanged();
        rebalance();
    }

    /** Has all actors on a node migrate away. */
    public void vacate(SimNode node) {
        node.dismissClients();
        node.markRemoved();
        onMembersChanged();
        rebalance();
    }

    /** Stops a node whose actors have migrated. */
    public void exit(SimNode node) {
        node.checkpoints.close();
        node.die();
        members.remove(node);
        onMembersChanged();
    }

    /** Migrates one actor to a node, as when its shard is moved by load. It stays there while that node does. */
    public <K> void move(SimSharding<K, ?, ?> sharding, K key, SimNode to) {
        noteShardsMoved();
        sharding.move(key, to);
    }

    List<SimNode> members() {
        return members;
    }

    /** Whether an actor that starts now must ask for a checkpoint. */
    boolean mayHaveCheckpoints() {
        return scheduler.nowMs() < claimUntilMs;
    }

    private void noteShardsMoved() {
        claimUntilMs = scheduler.nowMs() + CheckpointExchange.CLAIM_WINDOW_MS;
    }

    private void onMembersChanged() {
        members.stream().filter(SimNode::isAlive).forEach(node -> node.checkpoints.wake());
    }

    /** Whether every running node has its copy of the world-wide states, and so runs rules. */
    public boolean hasWorldStates() {
        return nodes.stream()
                .filter(SimNode::isAlive)
                .allMatch(node -> node.worldStates().isComplete());
    }

    public boolean hasAnythingOn(SimNode node) {
        return all().anyMatch(sharding -> !sharding.on(node).isEmpty()) || !node.checkpoints.isHandedOver();
    }

    /** The node's actors lose their state, and its sockets close. The other nodes go on sending to it. */
    public void kill(SimNode node) {
        List<ZoneKey> lostZones = zones.on(node);
        ownershipCheck.duplicateCheck.allowUntilRemoval(players.on(node));
        node.die();
        all().forEach(sharding -> forgetAll(sharding, node));
        lostZones.forEach(zone -> ownershipCheck.duplicateCheck.allowUntilRemoval(ownershipCheck.touchedBy(zone)));
    }

    /** Removes a dead node from the cluster, so that the others take over its actors. */
    public void remove(SimNode node) {
        node.markRemoved();
        members.remove(node);
        noteShardsMoved();
        onMembersChanged();
        ownershipCheck.duplicateCheck.noteRemoval();
        RECHECKS_MS.forEach(delayMs -> scheduler.at(scheduler.nowMs() + delayMs, () -> {
            all().forEach(SimSharding::recheck);
            nodes.forEach(SimNode::recheck);
            startPinnedZones();
        }));
    }

    /** An actor has restarted without its state, though no node was lost: it crashed, or its migration failed. */
    public void noteStateLost(ActorAddress actor) {
        if (actor instanceof ActorAddress.OfPlayer player) {
            ownershipCheck.duplicateCheck.allowUntilNextReport(player.id());
        } else if (actor instanceof ActorAddress.OfZone zone) {
            ownershipCheck.touchedBy(zone.zone()).forEach(ownershipCheck.duplicateCheck::allowUntilNextReport);
        }
    }

    public void dismissClients() {
        nodes.forEach(SimNode::dismissClients);
    }

    public void stop() {
        network.shutDown();
        all().forEach(SimSharding::stopAll);
        members.stream().filter(SimNode::isAlive).forEach(node -> node.checkpoints.close());
    }

    public boolean isEmpty() {
        return zones.size() == 0
                && players.size() == 0
                && channels.size() == 0
                && groups.size() == 0
                && nodes.stream().filter(SimNode::isAlive).allMatch(SimNode::isEmpty);
    }

    /** An NPC's offer may wait for a checkpoint, and is in transit all the same. */
    private void observe(ZoneKey key, @Nullable ZoneActor zone) {
        if (zone != null) {
            zone.offeredEntities().forEach(entity -> inTransit.sent(new ToZone.Admit(entity, key)));
        }
        ownershipCheck.update(key, zone == null ? List.of() : zone.entities());
    }

    private void rebalance() {
        noteShardsMoved();
        all().forEach(SimSharding::rebalance);
    }

    private SimNode newNode() {
        SimNode node = new SimNode(
                this, byUid.size(), scheduler, random.split(), random.nextInt(-CLOCK_ERROR_MS, CLOCK_ERROR_MS + 1));
        byUid.add(node);
        members.add(node);
        return node;
    }

    /** The node at that address, or else the next that is in the cluster. */
    private SimNode homeOf(long number) {
        int first = Math.floorMod(number, nodes.size());
        for (int i = 0; i < nodes.size(); i++) {
            if (!node(first + i).isRemoved()) {
                return node(first + i);
            }
        }
        throw new IllegalStateException("no node is left");
    }

    private ActorFactory factoryOn(SimNode home) {
        return new ActorFactory(config, home, home.checkpoints, counters, home::nowMs);
    }

    private Stream<SimSharding<?, ?, ?>> all() {
        return Stream.of(players, groups, zones, channels);
    }

    private static <K> void forgetAll(SimSharding<K, ?, ?> sharding, SimNode node) {
        sharding.on(node).forEach(sharding::lose);
    }
}
