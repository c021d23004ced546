package dev.plesio.testkit;

import com.google.protobuf.Message;
import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Login;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Page;
import dev.plesio.game.Query;
import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.sim.EntityLookup;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.SimBotContext;
import dev.plesio.testkit.sim.client.SimGameClient;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/**
 * Runs a game on a simulated cluster with real clients, in one thread and on a fake clock.
 *
 * <pre>{@code
 * TestWorld.of(new MyGame()).run(world -> {
 *     TestPlayer ann = world.join("ann", Vec3.of(127, 60));
 *     TestPlayer bob = world.join("bob", Vec3.of(129, 60));
 *
 *     ann.act(Strike.newBuilder().setTarget(bob.id()).build());
 *     world.run(Duration.ofSeconds(1));
 *
 *     assertEquals(90, bob.state(Fighter.class).getHealth());
 * });
 * }</pre>
 *
 * Time passes only in methods that say so. Many of them <em>wait for propagation</em>: they run for 250 ms plus the
 * longest ping that was set. By then every client and zone has seen the change, unless messages are being lost.
 *
 * <p>Failures are thrown as {@link AssertionError}, so any test framework works.
 */
public final class TestWorld {
    private static final Duration PROPAGATION = Duration.ofMillis(250);
    private static final Duration RECOVERY = Duration.ofSeconds(3);

    final EntityLookup lookup;
    final SimBotContext botContext = new SimBotContext();

    private final Simulation sim;
    private final TestRules testRules;
    private Setup setup;
    private final Map<Long, TestPlayer> players = new HashMap<>();
    private long longestPingMs;

    TestWorld(Simulation sim, Setup setup) {
        this.setup = setup;
        this.sim = sim;
        this.testRules = new TestRules(sim);
        this.lookup = new EntityLookup(sim);
    }

    /**
     * Starts a setup with three nodes and default settings. It uses the game's own maps, or flat ground 512 m across if
     * it has none.
     */
    public static TestSetup of(Game game) {
        return new TestSetup(game);
    }

    /**
     * Logs in a guest, then waits for propagation. The player starts at its saved position, or else where the map or
     * the game puts it.
     */
    public TestPlayer join(String name) {
        return join(Login.guest(name), name);
    }

    /** Logs in a guest at a position, then waits for propagation. The game's {@code onJoin} may still teleport it. */
    public TestPlayer join(String name, Vec3 position) {
        if (!sim.world().terrain().geometry().isOpen(position)) {
            throw new IllegalArgumentException(
                    name + " cannot join at " + position + ", where the map has a wall or no floor, or ends before");
        }
        return join(Login.guest(name).spawnAt(position), name);
    }

    /**
     * Logs in with any login, such as one with a {@link #token} or a payload, then waits for propagation. Fails the
     * test if the login is refused.
     */
    public TestPlayer join(Login login) {
        return join(login, "the player");
    }

    /**
     * Like {@link #join(Login)}, but returns in the client's first frame in the world, so the test can move or act
     * immediately.
     */
    public TestPlayer enter(Login login) {
        return enter(login, "the player");
    }

    /** Tries a login that should be refused, and returns the reason. Fails the test if the login succeeds. */
    public Disconnect refusalOf(Login login) {
        return connect(login).client().disconnectCause().orElseThrow(() -> new AssertionError("the login was let in"));
    }

    /** Issues a token that this world accepts, as the game's account service would. */
    public String token(String account, Map<String, Object> claims) {
        return sim.token(account, claims);
    }

    /** Commits a transaction for the test, then waits for propagation. Fails the test if it is refused. */
    public void transact(Transaction transaction) {
        testRules.transact(transaction);
        awaitPropagation();
    }

    /**
     * Runs one of the game's admin commands with a new idempotency key, then waits for propagation. Returns the reason
     * if the command is refused.
     */
    public Optional<String> command(Message command) {
        Optional<String> refusal = testRules.command(command);
        awaitPropagation();
        return refusal;
    }

    /**
     * Reads one of the game's own metrics, summed over all nodes. For a histogram, returns the number of recorded
     * values.
     */
    public double metric(String name, Map<String, String> labels) {
        return testRules.metric(name, labels);
    }

    /**
     * Shuts the whole cluster down cleanly, and starts it again on the same database after the downtime. Every client
     * is disconnected, so players must join again.
     */
    public void restart(Duration downtime) {
        restart(downtime, setup);
    }

    /** Restarts with another version of the game. No start or stop hook runs. */
    public void restart(Duration downtime, Game next) {
        restart(downtime, setup.playing(next));
    }

    /**
     * Kills a node without warning, so that it loses all that it had in memory, and starts another in its place. Runs
     * until the cluster has recovered and every client has resumed or given up, then waits for propagation.
     *
     * @param number from 0 to one less than the {@linkplain TestSetup#nodes number of nodes}
     */
    public void killNode(int number) {
        if (number < 0 || number >= sim.nodeCount()) {
            throw new IllegalArgumentException("the nodes are 0 to " + (sim.nodeCount() - 1) + ", and not " + number);
        }
        SimGameClient.surviving(
                sim, players.values().stream().map(TestPlayer::gameClient).toList(), () -> {
                    sim.killNode(number);
                    sim.startNode(number);
                    sim.run(RECOVERY);
                });
        awaitPropagation();
    }

    /** {@linkplain #killNode Kills the node} that has this entity's zone. */
    public void killNodeOf(TestEntity entity) {
        killNode(sim.cluster.addressOf(sim.owned(entity.entry().id())
                .orElseThrow(() -> new AssertionError(entity + " is between two zones"))
                .zone()));
    }

    /**
     * Makes the database unavailable, or available again. Meanwhile transactions wait or fail, and nobody can log in.
     */
    public void setStoreAway(boolean away) {
        sim.setStoreUnavailable(away);
    }

    /** Spawns an NPC in the main world, then waits for propagation. */
    public TestNpc spawn(Message state, Vec3 position) {
        long[] id = new long[1];
        arrange(position, zone -> id[0] = zone.spawn(state, position).id());
        return new TestNpc(this, id[0]);
    }

    /**
     * Runs a rule supplied by the test in the main world's zone at a position, then waits for propagation. A sleeping
     * zone is started first. For another world, use {@code arrange} on a player or an NPC in it.
     */
    public void arrange(Vec3 position, Rules.ZoneRule rule) {
        testRules.runAt(position, rule);
        awaitPropagation();
    }

    /** Advances the fake clock by this long. */
    public void run(Duration length) {
        if (length.isNegative()) {
            throw new IllegalArgumentException("time cannot run for " + length);
        }
        sim.run(length);
    }

    /** Runs until the condition holds, checking it after every step. Fails the test after two minutes of world time. */
    public void runUntil(BooleanSupplier condition) {
        sim.runUntil(condition);
    }

    /** World time, in milliseconds. */
    public long nowMs() {
        return sim.nowMs();
    }

    /** A generator for the test's own random choices, so that the seed replays them too. */
    public RandomGenerator random() {
        return sim.random();
    }

    /**
     * Turns network faults on or off. Between nodes, 10% of messages are then lost, 5% are duplicated, and each takes
     * up to 60 ms. 10% of the database's replies are lost too. Rules should notice nothing but the delay.
     */
    public void setLossy(boolean lossy) {
        sim.setFaults(lossy ? NetworkFaults.HARSH : NetworkFaults.NONE);
    }

    /** Finds a player or an NPC in any world. */
    public Optional<TestEntity> find(long id) {
        return lookup.find(id).map(entry -> entry.npc() ? new TestNpc(this, id) : players.get(id));
    }

    /** The NPCs of a kind, in all worlds. */
    public List<TestNpc> npcs(Class<? extends Message> kind) {
        return lookup.all().stream()
                .filter(entry -> entry.npc() && entry.kind().equals(Prototypes.nameOf(kind)))
                .map(entry -> new TestNpc(this, entry.id()))
                .toList();
    }

    /** Takes a snapshot of the group that has this state type and name. */
    public <S extends Message> TestGroup<S> group(Class<S> kind, String name) {
        EntityLookup.GroupEntry group = lookup.group(Prototypes.nameOf(kind), name);
        return new TestGroup<>(Prototypes.parse(kind, group.state()).orElseThrow(), group.members(), group.holdings());
    }

    /** A world-wide state as its owner has it, with all its fields. A world that is still starting is waited for. */
    public <S extends Message> S worldState(Class<S> kind) {
        if (!sim.cluster.config.game().kinds().worldStates().containsKey(Prototypes.nameOf(kind))) {
            throw new IllegalArgumentException(Prototypes.nameOf(kind) + " was not declared with Rules.worldState");
        }
        return group(kind, Group.WORLD).state();
    }

    /** Reads records from the database at once, through the game's migrations. To write some, use {@link #transact}. */
    public <R extends Message> Page<R> read(Query<R> query) {
        return testRules.read(query);
    }

    /** The counters of the bot scripts that players {@linkplain TestPlayer#play play}, as in the load bots' report. */
    public Map<String, Long> counters() {
        return botContext.counters();
    }

    void arrange(TestEntity entity, Rules.EntityRule<Subject> rule) {
        testRules.runFor(entity.entry().id(), rule);
        awaitPropagation();
    }

    void includePingInPropagation(Duration ping) {
        longestPingMs = Math.max(longestPingMs, ping.toMillis());
    }

    void awaitPropagation() {
        sim.run(PROPAGATION.plusMillis(longestPingMs));
    }

    private void restart(Duration downtime, Setup next) {
        if (downtime.isNegative()) {
            throw new IllegalArgumentException("a cluster cannot be down for " + downtime);
        }
        setup = next;
        sim.restart(downtime, next);
    }

    private SimGameClient connect(Login login) {
        SimGameClient gameClient = new SimGameClient(sim, login);
        Client client = gameClient.client();
        runUntil(() -> client.avatar().isPresent() || client.disconnectCause().isPresent());
        return gameClient;
    }

    private TestPlayer join(Login login, String name) {
        TestPlayer player = enter(login, name);
        awaitPropagation();
        return player;
    }

    private TestPlayer enter(Login login, String name) {
        SimGameClient gameClient = connect(login);
        Client client = gameClient.client();
        long id = client.avatar()
                .orElseThrow(() -> new AssertionError(
                        name + " could not join: " + client.disconnectCause().orElseThrow()))
                .id();
        TestPlayer player = new TestPlayer(this, id, name, gameClient);
        players.put(id, player);
        return player;
    }
}
