package dev.plesio.testkit;

import com.google.protobuf.Message;
import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Login;
import dev.plesio.game.Game;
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
 * A game on a cluster, with its players, in one thread and on a fake clock.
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
 * Time passes only in the methods that say so. To <em>let the news spread</em> is to run for a quarter of a second plus
 * the longest ping that was set, after which every client and zone knows, unless messages are being lost. A failure is
 * an {@link AssertionError}, so any test framework will do.
 */
public final class TestWorld {
    private static final Duration NEWS = Duration.ofMillis(250);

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

    /** Three nodes and default settings, on the game's own maps, or else on flat ground 512 m across. */
    public static TestSetup of(Game game) {
        return new TestSetup(game);
    }

    /** Logs a guest in where it was saved, or else where the map or the game puts it, and lets the news spread. */
    public TestPlayer join(String name) {
        return join(Login.guest(name), name);
    }

    /** The same at a position, unless the game's {@code onJoin} teleports it. */
    public TestPlayer join(String name, Vec3 position) {
        if (!sim.world().terrain().isOpen(position)) {
            throw new IllegalArgumentException(
                    name + " cannot join at " + position + ", where the map has a wall or ends before");
        }
        return join(Login.guest(name).spawnAt(position), name);
    }

    /** The same with any login, such as one with a {@link #token} or a payload. The test fails if it is refused. */
    public TestPlayer join(Login login) {
        return join(login, "the player");
    }

    /** The same, but it returns in the client's first frame in the world, so that a test can move or act at once. */
    public TestPlayer enter(Login login) {
        return enter(login, "the player");
    }

    /** Why a login is refused. The test fails if it is let in. */
    public Disconnect refusalOf(Login login) {
        return connect(login).client().disconnectCause().orElseThrow(() -> new AssertionError("the login was let in"));
    }

    /** A token that this world takes, as from the game's account service. */
    public String token(String account, Map<String, Object> claims) {
        return sim.token(account, claims);
    }

    /** Commits a transaction of the test's own, and lets the news spread. The test fails if it is refused. */
    public void transact(Transaction transaction) {
        testRules.transact(transaction);
        spreadNews();
    }

    /** Gives one of the game's commands under a new key, and lets the news spread. Returns why it is refused, if it is. */
    public Optional<String> command(Message command) {
        Optional<String> refusal = testRules.command(command);
        spreadNews();
        return refusal;
    }

    /** One of the game's own metrics, of all nodes together. For a histogram, how many values it has had. */
    public double metric(String name, Map<String, String> labels) {
        return testRules.metric(name, labels);
    }

    /**
     * Stops the whole cluster in good order, and after a while starts it again from its store. Every client is
     * disconnected, and a player comes back by joining again.
     */
    public void restart(Duration downtime) {
        restart(downtime, setup);
    }

    /** The same with another version of the game. No start or stop hook runs. */
    public void restart(Duration downtime, Game next) {
        restart(downtime, setup.playing(next));
    }

    /** While this is on, the store takes no request: transactions wait or fail, and nobody can log in. */
    public void setStoreAway(boolean away) {
        sim.setStoreAway(away);
    }

    /** Makes an NPC in the main world, and lets the news spread. */
    public TestNpc spawn(Message state, Vec3 position) {
        long[] id = new long[1];
        arrange(position, zone -> id[0] = zone.spawn(state, position).id());
        return new TestNpc(this, id[0]);
    }

    /**
     * Runs a rule of the test's own at a position in the main world, and lets the news spread. The zone there starts
     * first, if it was asleep. To reach another world, arrange for a player or an NPC that is in it.
     */
    public void arrange(Vec3 position, Rules.ZoneRule rule) {
        testRules.runAt(position, rule);
        spreadNews();
    }

    public void run(Duration length) {
        if (length.isNegative()) {
            throw new IllegalArgumentException("time cannot run for " + length);
        }
        sim.run(length);
    }

    /** Runs until the very step after which a condition holds. The test fails if that takes two minutes. */
    public void runUntil(BooleanSupplier condition) {
        sim.runUntil(condition);
    }

    /** World time, in milliseconds. */
    public long nowMs() {
        return sim.nowMs();
    }

    /** For the test's own choices, so that the seed replays those too. */
    public RandomGenerator random() {
        return sim.random();
    }

    /**
     * While this is on, one message in ten between nodes is lost, one in twenty comes twice, and each takes up to
     * 60 ms; one answer of the store in ten is lost too. Rules must not be able to tell, other than by the delay.
     */
    public void setLossy(boolean lossy) {
        sim.setFaults(lossy ? NetworkFaults.HARSH : NetworkFaults.NONE);
    }

    /** A player or an NPC, in any world. */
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

    public <S extends Message> TestGroup<S> group(Class<S> kind, String name) {
        EntityLookup.GroupEntry group = lookup.group(Prototypes.nameOf(kind), name);
        return new TestGroup<>(Prototypes.parse(kind, group.state()).orElseThrow(), group.members(), group.holdings());
    }

    /** What the scripts that players {@linkplain TestPlayer#play play} have counted so far, as in the bots' report. */
    public Map<String, Long> counters() {
        return botContext.counters();
    }

    void arrange(TestEntity entity, Rules.EntityRule<Subject> rule) {
        testRules.runFor(entity.entry().id(), rule);
        spreadNews();
    }

    void allowFor(Duration ping) {
        longestPingMs = Math.max(longestPingMs, ping.toMillis());
    }

    void spreadNews() {
        sim.run(NEWS.plusMillis(longestPingMs));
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
        spreadNews();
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
