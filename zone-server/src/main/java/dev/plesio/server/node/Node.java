package dev.plesio.server.node;

import com.typesafe.config.ConfigException;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.AdminServer;
import dev.plesio.server.admin.NodeStatus;
import dev.plesio.server.cluster.ClusterNode;
import dev.plesio.server.cluster.Workers;
import dev.plesio.server.cluster.actors.ActorInspector;
import dev.plesio.server.cluster.membership.JoinException;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.login.Authenticator;
import dev.plesio.server.gateway.Gateway;
import dev.plesio.server.http.Pages;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.StoredGame;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running node: its admin port, its game port, and its place in the cluster. Every node is the same program. */
public final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(20);

    /**
     * What the node runs and where it saves, for users.
     *
     * @param isStoreNew whether no game had run on the store before this node opened it
     */
    public record Summary(String game, int version, String store, boolean isStoreNew) {}

    private final Settings settings;
    private final GameDefinition game;
    private final Counters counters = new Counters();
    private final AdminServer admin;
    private final Gateway gateway;
    private final ClusterNode cluster;
    private final Members members;
    private final Hooks hooks;
    private final BatchingStore store;
    private final Workers logins = new Workers("plesio-login");
    private volatile boolean closed;
    private volatile boolean open;
    private volatile @Nullable String loss;

    private Node(Settings settings) {
        NetworkSettings network = settings.network();
        this.settings = settings;
        this.game = settings.worldConfig().game();
        this.hooks = new Hooks(game.manifest());
        // Pekko takes about as long to start as the rest.
        CompletableFuture<ClusterNode> pekko = CompletableFuture.supplyAsync(
                () -> listen("cluster", settings.clusterListener(), () -> new ClusterNode(settings, counters)),
                task -> Workers.daemonThreads("plesio-start").newThread(task).start());
        Deque<Runnable> undo = new ArrayDeque<>();
        undo.push(() -> pekko.thenAccept(ClusterNode::abandon)
                .exceptionally(notStarted -> null)
                .join());
        try {
            this.store = BatchingStore.open(settings.store(), storedGame());
            undo.push(store::close);
            this.gateway = listen(
                    "gateway",
                    network.gateway(),
                    () -> new Gateway(network, settings.tls().gateway(), counters));
            undo.push(gateway::close);
            this.cluster = started(pekko);
            this.members = cluster.members();

            gateway.advertise(members::playUrls);
            AdminContext context = new AdminContext(
                    settings,
                    counters,
                    gateway,
                    cluster,
                    store,
                    this::adminAddress,
                    System.currentTimeMillis(),
                    this::status,
                    () -> closed,
                    this::close);
            this.admin = listen("admin", network.admin(), () -> new AdminServer(context));
        } catch (StoreException e) {
            undo.forEach(Runnable::run);
            throw new StartException(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            undo.forEach(Runnable::run);
            throw e;
        }
    }

    /** Opens the store and takes the node's three ports. It serves clients after {@link #join}. */
    public static Node bind(Settings settings) throws StartException {
        return new Node(settings);
    }

    /**
     * Runs the game's start hooks, joins or starts the cluster, and opens the game port. If that fails, the node is
     * closed.
     */
    public void join() throws StartException, InterruptedException {
        try {
            hooks.start();
            MessageBus bus = cluster.join(gateway, store, gateway.publicUrl().orElse(null));
            store.database().write(storedGame()::record);
            WorldConfig world = settings.worldConfig();
            Authenticator authenticator = new Authenticator(
                    world, settings.rulesFingerprint(), settings.credentials(), store, logins::start, counters);
            gateway.open(world, members.selfUid(), bus, cluster.actorThreads(), authenticator, cluster.clock());
            open = true;
            cluster.onHalt(this::dismissClientsIfOpen);
        } catch (JoinException | StoreException e) {
            close();
            throw new StartException(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException | InterruptedException e) {
            close();
            throw e;
        }
    }

    public Summary summary() {
        StoreSettings given = settings.store();
        String place = given.url().isEmpty()
                ? "SQLite in " + given.data().toAbsolutePath().normalize()
                : given.toString();
        return new Summary(
                game.name(), game.manifest().version(), place, store.database().isNew());
    }

    /**
     * Whether the node ended because the store has lost commits. Ask this after an unrequested end, before
     * {@link #close}. All nodes have then ended, and the next to start loads what the store has.
     */
    public boolean hasStoreLostCommits() {
        store.database().probe();
        return store.database().isRolledBack();
    }

    /** What the shutdown lost, for the operator. Empty if every save is in the store, or on disk for the next start. */
    public Optional<String> loss() {
        return Optional.ofNullable(loss);
    }

    public URI playUrl() {
        return gateway.playUrl();
    }

    /** The URL of the playable page, on the node that has this WebSocket URL. */
    public static URI pageAt(URI playUrl) {
        return URI.create(playUrl.resolve("/").toString().replaceFirst("^ws", "http"));
    }

    /** Why there is no playable page and no console, if there is none. */
    public static Optional<String> whyPagesAreMissing() {
        return Pages.PLAY.areBuilt() && Pages.CONSOLE.areBuilt() ? Optional.empty() : Optional.of(Pages.LEFT_OUT);
    }

    public URI adminUrl() {
        return URI.create("http://" + admin.endpoint());
    }

    private Endpoint adminAddress() {
        return admin.endpoint();
    }

    /** The address at which other nodes join this one. */
    public Endpoint clusterAddress() {
        return cluster.endpoint();
    }

    public NodeStatus status() {
        ActorInspector actors = cluster.inspector();
        return new NodeStatus(
                open && !closed && members.isUp() && store.isAvailable(),
                new NodeStatus.Game(game.name(), game.manifest().version()),
                members.addresses(),
                actors.zoneKeys().size(),
                actors.playerIds().size(),
                gateway.socketCount(),
                counters.byName());
    }

    /** Blocks until the node has left the cluster, and returns whether it was asked to. */
    public boolean awaitEnd() {
        cluster.whenEnded().join();
        return closed;
    }

    /**
     * Migrates shards and clients to the remaining nodes, leaves the cluster, saves, and runs the game's stop hooks.
     */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        boolean removed = cluster.whenEnded().isDone();
        long lostBefore = store.finalSaves().lost();
        boolean othersStay = false;
        try {
            if (!removed) {
                cluster.drain();
                if (open && members.othersStay()) {
                    relocateClients(members.playUrls()).join();
                }
                gateway.dismissClients();
                othersStay = members.othersStay();
            }
            if (!cluster.leave(LEAVE_TIMEOUT)) {
                LOG.warn("The cluster did not confirm this node's leaving within {} s", LEAVE_TIMEOUT.toSeconds());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        gateway.close();
        logins.stop();
        // The actors have stopped by now, and their final saves are queued in the store.
        if (removed) {
            store.close();
        } else {
            loss = closeStore(lostBefore, othersStay).orElse(null);
        }
        cluster.unregister();
        hooks.stop(LOG::error);
        admin.close();
    }

    /** The clients of a removed node resume elsewhere. */
    private void dismissClientsIfOpen() {
        if (!closed) {
            gateway.dismissClients();
        }
    }

    private Optional<String> closeStore(long lostBefore, boolean othersStay) {
        int running = status().zones() + status().players();
        Optional<String> lost = store.closeKeepingSaves(settings.store().data());
        long late = store.finalSaves().lost() - lostBefore;
        if (lost.isPresent()) {
            return lost;
        } else if (running > 0) {
            return Optional.of(running + " zones and players did not stop in time to be saved");
        } else if (othersStay && store.finalSaves().hasUnrelayed()) {
            return Optional.of("its last saves are on its disk, but a node that stays has not confirmed its copy."
                    + " Start this node as soon as the store is back, before that one loads older saves");
        }
        return late > 0 ? Optional.of(late + " saves came too late for the store") : Optional.empty();
    }

    /** Moves this node's clients to others, as {@link Gateway#relocateClients} does. */
    CompletableFuture<Void> relocateClients(List<URI> urls) {
        return gateway.relocateClients(urls).toCompletableFuture();
    }

    public boolean hasStopHooks() {
        return !game.manifest().stopHooks().isEmpty();
    }

    private StoredGame storedGame() {
        List<String> kinds =
                game.registry().kinds().stream().map(Wire.Kind::getName).toList();
        return new StoredGame(
                game.name(), kinds, settings.worldConfig().info().grid().zoneSizeM());
    }

    private interface Opener<T> {
        T open() throws IOException;
    }

    private static <T> T listen(String section, Endpoint endpoint, Opener<T> opener) {
        try {
            return opener.open();
        } catch (IOException e) {
            String keys = section + ".host and " + section + ".port";
            throw new StartException("cannot listen on " + endpoint + " (" + keys + "): " + e.getMessage(), e);
        } catch (ConfigException | IllegalArgumentException e) {
            throw new StartException("a setting under pekko is wrong: " + e.getMessage(), e);
        }
    }

    private static ClusterNode started(CompletableFuture<ClusterNode> pekko) {
        try {
            return pekko.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof StartException refusal
                    ? refusal
                    : new StartException("Pekko did not start: " + e.getCause(), e);
        }
    }
}
