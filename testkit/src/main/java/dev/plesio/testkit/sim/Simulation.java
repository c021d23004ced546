package dev.plesio.testkit.sim;

import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.sql.Database;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimLink;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.client.SimUdp;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.cluster.SimCluster;
import dev.plesio.testkit.sim.cluster.SimNode;
import dev.plesio.testkit.sim.cluster.SimStore;
import dev.plesio.testkit.sim.invariants.FinalStateCheck;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One run of a cluster and its clients. Time passes only inside the methods that say so. Made by a {@link Setup}. */
public final class Simulation {
    /** Longer than any retry or hold in the server, short of the leases that cover a dead node. */
    private static final Duration SETTLING = Duration.ofSeconds(7);

    private static final Duration STOPPING = Duration.ofMillis(200);
    private static final Duration DETECTION = Duration.ofSeconds(4);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    public final SimScheduler scheduler;
    private final SplittableRandom random;
    final SimStore store;
    private final FakeAuth auth = new FakeAuth();
    private final Counters counters = new Counters();
    private final int nodes;
    private final SimUdp udp;
    private final List<SimPlayer> players = new ArrayList<>();
    private final List<RawClient> rawClients = new ArrayList<>();
    public SimCluster cluster;
    private int links;

    Simulation(WorldConfig rules, int nodes, long startMs, long seed) {
        this.scheduler = new SimScheduler(startMs);
        this.random = new SplittableRandom(seed);
        this.nodes = nodes;
        // Apart from the other numbers, so that one more request to the store changes no story.
        this.store = new SimStore(scheduler, new SplittableRandom(~seed));
        this.cluster = new SimCluster(rules, nodes, store, auth, counters, scheduler, random.split());
        this.udp = new SimUdp(scheduler, random.split());
    }

    /** The network between clients. */
    public SimUdp udp() {
        return udp;
    }

    public WorldInfo world() {
        return cluster.rules.info();
    }

    /** True world time. */
    public long nowMs() {
        return scheduler.nowMs();
    }

    /** For a story's own choices, so that the seed replays those too. */
    public RandomGenerator random() {
        return random;
    }

    /** The sum over all nodes of one of the server's counters. */
    public long count(Enum<?> what) {
        return counters.get(what);
    }

    /** Starts to log a player in. Each connection goes to the next node in turn. */
    public SimPlayer connect(String name, Vec3 start) {
        return connect(name, start, login -> login);
    }

    /** The same, with a say in the login. */
    public SimPlayer connect(String name, Vec3 start, UnaryOperator<Login> choices) {
        return connect(name, choices.apply(Login.guest(name).spawnAt(start)));
    }

    /** The same, with any login. */
    public SimPlayer connect(String name, Login login) {
        SimPlayer player = new SimPlayer(name, login, link(), scheduler, random.split());
        players.removeIf(gone -> gone.client().disconnectCause().isPresent());
        players.add(player);
        return player;
    }

    /** Logs a player in, and runs until it is in the world. */
    public SimPlayer join(String name, Vec3 start) {
        return join(name, start, login -> login);
    }

    public SimPlayer join(String name, Vec3 start, UnaryOperator<Login> choices) {
        SimPlayer player = connect(name, start, choices);
        runUntil(player::isPlaying);
        return player;
    }

    public SimPlayer join(String name, Login login) {
        SimPlayer player = connect(name, login);
        runUntil(player::isPlaying);
        return player;
    }

    /** A token that the nodes take. */
    public String token(String account, Map<String, Object> claims) {
        return auth.issue(account, claims);
    }

    /** The same, for a client that sends what it likes. */
    public RawClient joinForger(String name, Vec3 start) {
        RawClient rawClient = new RawClient(name, start, link(), scheduler);
        rawClients.add(rawClient);
        runUntil(() -> rawClient.isPlaying() && owned(rawClient.id()).isPresent());
        return rawClient;
    }

    /** Sets what the network between nodes does from now on. */
    public void setFaults(NetworkFaults faults) {
        cluster.network.setFaults(faults);
        store.setDoubtRate(faults.dropRate());
    }

    /** While the store is away, it takes no request. */
    public void setStoreAway(boolean away) {
        store.setAway(away);
    }

    /** The store, to be asked at once. */
    public Database database() {
        return store.database;
    }

    /** Stops all nodes in good order, and after a while starts new ones on the same store. */
    public void restart(Duration downtime) {
        restart(downtime, cluster.rules);
    }

    /** The same with other settings, or another version of the game. */
    public void restart(Duration downtime, Setup next) {
        restart(downtime, next.rules(cluster.rules.game().log()));
    }

    private void restart(Duration downtime, WorldConfig rules) {
        cluster.dismissClients();
        run(STOPPING);
        cluster.stop();
        run(STOPPING.plus(downtime));
        cluster = new SimCluster(rules, nodes, store, auth, counters, scheduler, random.split());
    }

    /** Kills a node, and runs until the others have given up on it. */
    public void killNode(int address) {
        SimNode node = cluster.node(address);
        cluster.kill(node);
        run(DETECTION);
        cluster.remove(node);
    }

    /** Cuts a node off from the others, but not from its clients or the store, and runs until it has been struck out. */
    public void partitionNode(int address) {
        SimNode node = cluster.node(address);
        node.cutOff();
        run(DETECTION);
        cluster.kill(node);
        run(STOPPING);
        cluster.remove(node);
    }

    /** Stops a node in good order, and runs until it has ended. */
    public void stopNode(int address) {
        SimNode node = cluster.node(address);
        cluster.vacate(node);
        runUntil(() -> !cluster.hasAnythingOn(node));
        run(STOPPING);
        node.die();
    }

    /** Starts a node in place of one that has ended. Its share of the world begins to move to it. */
    public void startNode(int address) {
        cluster.start(address);
    }

    /** The Player loses its memory, as when its actor fails. */
    public void crashPlayer(long id) {
        cluster.players.forget(id);
        cluster.noteStateLost(new ActorAddress.OfPlayer(id));
    }

    /** From now on these messages are lost, also within a node. */
    public void lose(Predicate<Object> messages) {
        cluster.network.lose(messages);
    }

    /** From now on this is shown each message that one node sends to another, and its size in bytes. */
    public void tap(ObjIntConsumer<Object> observer) {
        cluster.network.tap(observer);
    }

    /** The zone loses its memory, as when its actor fails. */
    public void crashZone(ZoneKey zone) {
        cluster.zones.forget(zone);
        cluster.noteStateLost(new ActorAddress.OfZone(zone));
    }

    /** Posts messages to zones and players as the first node would. */
    public MessageBus bus() {
        return cluster.node(0);
    }

    /** An avatar as the zone that owns it has it now. Empty while it is between zones. */
    public Optional<EntityState> owned(long id) {
        return cluster.ownershipCheck.find(id);
    }

    /** Every entity that a zone owns now. */
    public List<EntityState> owned() {
        return cluster.ownershipCheck.all();
    }

    /** Whether no zone, player, connection or mirrored entity is left. */
    public boolean isEmpty() {
        return cluster.isEmpty();
    }

    public void run(Duration length) {
        scheduler.runUntil(() -> false, nowMs() + length.toMillis());
    }

    /** Runs until the step after which a condition holds, and fails if that takes two minutes. */
    public void runUntil(BooleanSupplier condition) {
        if (!scheduler.runUntil(condition, nowMs() + PATIENCE.toMillis())) {
            throw new AssertionError("what was waited for did not happen in " + PATIENCE.toSeconds() + " s");
        }
    }

    /** Stops the players, mends the network, lets all messages arrive, and makes the {@link #audit}. */
    public void settle() {
        players.forEach(SimPlayer::stop);
        setFaults(NetworkFaults.NONE);
        lose(message -> false);
        run(SETTLING);
        audit();
    }

    /** Checks that each player has one owner, that nothing else has, and that each view equals brute force. */
    public void audit() {
        List<SimPlayer> playing = players.stream().filter(SimPlayer::isPlaying).toList();
        FinalStateCheck finalStateCheck = new FinalStateCheck(cluster.rules, cluster.ownershipCheck, nowMs());
        finalStateCheck.checkOwners(Stream.concat(
                        playing.stream().map(SimPlayer::id),
                        rawClients.stream().filter(RawClient::isPlaying).map(RawClient::id))
                .collect(Collectors.toCollection(LinkedHashSet::new)));
        playing.forEach(finalStateCheck::checkView);
    }

    public SimLink link() {
        return new SimLink(scheduler, () -> cluster.node(links++), random.split());
    }
}
