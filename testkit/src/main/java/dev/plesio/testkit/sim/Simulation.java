package dev.plesio.testkit.sim;

import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.persistence.store.Request;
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
import dev.plesio.testkit.sim.cluster.SimClientBalancing;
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

/**
 * One run of a simulated cluster and its clients, created by a {@link Setup}. Time passes only in methods that say so.
 */
public final class Simulation {
    /** Longer than any retry or delay in the server, but shorter than the leases that cover a dead node. */
    private static final Duration SETTLE_TIME = Duration.ofSeconds(7);

    private static final Duration STOP_TIME = Duration.ofMillis(200);
    private static final Duration FAILURE_DETECTION_TIME = Duration.ofSeconds(4);
    private static final Duration WAIT_TIMEOUT = Duration.ofMinutes(2);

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

    Simulation(WorldConfig config, int nodes, long startMs, long seed) {
        this.scheduler = new SimScheduler(startMs);
        this.random = new SplittableRandom(seed);
        this.nodes = nodes;
        // The store has its own generator, so that an extra database request does not change the rest of the run.
        this.store = new SimStore(scheduler, new SplittableRandom(~seed));
        this.cluster = new SimCluster(config, nodes, store, auth, counters, scheduler, random.split());
        this.udp = new SimUdp(scheduler, random.split());
    }

    /** The peer-to-peer network between clients. */
    public SimUdp udp() {
        return udp;
    }

    public WorldInfo world() {
        return cluster.config.info();
    }

    /** The true world time, without any node's clock error. */
    public long nowMs() {
        return scheduler.nowMs();
    }

    /** A generator for the test's own random choices, so that the seed replays them too. */
    public RandomGenerator random() {
        return random;
    }

    /** One of the server's counters, summed over all nodes. */
    public long count(Enum<?> what) {
        return counters.get(what);
    }

    /** Starts logging a player in, and returns at once. Connections go to the nodes in round-robin order. */
    public SimPlayer connect(String name, Vec3 start) {
        return connect(name, start, login -> login);
    }

    /** Starts a guest login that the caller can adjust. */
    public SimPlayer connect(String name, Vec3 start, UnaryOperator<Login> choices) {
        return connect(name, choices.apply(Login.guest(name).spawnAt(start)));
    }

    /** Starts any login. */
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

    /** Issues a token that the nodes accept. */
    public String token(String account, Map<String, Object> claims) {
        return auth.issue(account, claims);
    }

    /** Logs in a client that can send anything, and runs until it is in the world. */
    public RawClient joinRaw(String name, Vec3 start) {
        RawClient rawClient = new RawClient(name, start, link(), scheduler);
        rawClients.add(rawClient);
        runUntil(() -> rawClient.isPlaying() && owned(rawClient.id()).isPresent());
        return rawClient;
    }

    /** Sets the faults of the network between nodes. The database's replies are lost at the same rate. */
    public void setFaults(NetworkFaults faults) {
        cluster.network.setFaults(faults);
        store.setReplyLossRate(faults.dropRate());
    }

    /** Makes the database unavailable, or available again. */
    public void setStoreUnavailable(boolean unavailable) {
        store.setUnavailable(unavailable);
    }

    /** From now on, the matching requests find the database unavailable. */
    public void failStoreRequests(Predicate<Request> requests) {
        store.fail(requests);
    }

    /** The database, for synchronous queries by the test. */
    public Database database() {
        return store.database;
    }

    /** Shuts all nodes down cleanly, and starts new ones on the same database after the downtime. */
    public void restart(Duration downtime) {
        restart(downtime, cluster.config);
    }

    /** Restarts with other settings, or another version of the game. */
    public void restart(Duration downtime, Setup next) {
        restart(downtime, next.config(cluster.config.game().log()));
    }

    private void restart(Duration downtime, WorldConfig config) {
        cluster.dismissClients();
        run(STOP_TIME);
        cluster.stop();
        run(STOP_TIME.plus(downtime));
        cluster = new SimCluster(config, nodes, store, auth, counters, scheduler, random.split());
    }

    public int nodeCount() {
        return nodes;
    }

    /** Kills a node, and runs until the others have removed it. */
    public void killNode(int address) {
        SimNode node = cluster.node(address);
        cluster.kill(node);
        run(FAILURE_DETECTION_TIME);
        cluster.remove(node);
    }

    /** Cuts a node off from the others, but not from its clients or the database, and runs until it has been fenced. */
    public void partitionNode(int address) {
        SimNode node = cluster.node(address);
        node.cutOff();
        run(FAILURE_DETECTION_TIME);
        cluster.kill(node);
        run(STOP_TIME);
        cluster.remove(node);
    }

    /** Shuts a node down cleanly, and runs until it has stopped. */
    public void stopNode(int address) {
        SimNode node = cluster.node(address);
        cluster.vacate(node);
        runUntil(() -> !cluster.hasAnythingOn(node));
        run(STOP_TIME);
        cluster.exit(node);
    }

    /** Starts a node in place of one that has ended. Its share of the actors begins to migrate to it. */
    public void startNode(int address) {
        cluster.start(address);
    }

    /** From now on the nodes ask clients to reconnect to one that has too few, or that has their zone. */
    public void balanceClients(boolean publicUrls) {
        SimClientBalancing.start(cluster, scheduler, publicUrls);
    }

    /** Makes a Player actor lose its state, as when it fails. */
    public void crashPlayer(long id) {
        cluster.players.forget(id);
        cluster.noteStateLost(new ActorAddress.OfPlayer(id));
    }

    /** From now on drops the matching messages, even within a node. */
    public void lose(Predicate<Object> messages) {
        cluster.network.lose(messages);
    }

    /** From now on shows the observer each message between nodes, with its size in bytes. */
    public void tap(ObjIntConsumer<Object> observer) {
        cluster.network.tap(observer);
    }

    /** Makes a zone lose its state, as when its actor fails. */
    public void crashZone(ZoneKey zone) {
        cluster.zones.forget(zone);
        cluster.noteStateLost(new ActorAddress.OfZone(zone));
    }

    /** The first node's message bus, for injecting messages. */
    public MessageBus bus() {
        return cluster.node(0);
    }

    /** An entity's state in the zone that owns it. Empty during a hand-off. */
    public Optional<EntityState> owned(long id) {
        return cluster.ownershipCheck.find(id);
    }

    /** Every entity that a zone owns now. */
    public List<EntityState> owned() {
        return cluster.ownershipCheck.all();
    }

    /** Whether no actor, connection or replicated entity is left. */
    public boolean isEmpty() {
        return cluster.isEmpty();
    }

    public void run(Duration length) {
        scheduler.runUntil(() -> false, nowMs() + length.toMillis());
    }

    /** Runs until the condition holds, checking it after every step. Fails after two minutes of world time. */
    public void runUntil(BooleanSupplier condition) {
        if (!scheduler.runUntil(condition, nowMs() + WAIT_TIMEOUT.toMillis())) {
            throw new AssertionError("what was waited for did not happen in " + WAIT_TIMEOUT.toSeconds() + " s");
        }
    }

    /** Stops the players, turns off all faults, lets all messages arrive, and runs the {@link #audit}. */
    public void settle() {
        players.forEach(SimPlayer::stop);
        setFaults(NetworkFaults.NONE);
        lose(message -> false);
        run(SETTLE_TIME);
        audit();
    }

    /**
     * Checks that each connected player has exactly one owner, that no other avatar remains, and that each client's
     * view equals a brute-force computation.
     */
    public void audit() {
        List<SimPlayer> playing = players.stream().filter(SimPlayer::isPlaying).toList();
        FinalStateCheck finalStateCheck = new FinalStateCheck(cluster.config, cluster.ownershipCheck, nowMs());
        finalStateCheck.checkOwners(Stream.concat(
                        playing.stream().map(SimPlayer::id),
                        rawClients.stream().filter(RawClient::isPlaying).map(RawClient::id))
                .collect(Collectors.toCollection(LinkedHashSet::new)));
        playing.forEach(finalStateCheck::checkView);
    }

    public SimLink link() {
        return new SimLink(
                scheduler, () -> cluster.node(links++), url -> SimClientBalancing.nodeAt(cluster, url), random.split());
    }
}
