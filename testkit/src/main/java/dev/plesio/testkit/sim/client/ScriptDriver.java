package dev.plesio.testkit.sim.client;

import com.google.protobuf.Message;
import dev.plesio.client.Avatar;
import dev.plesio.client.Client;
import dev.plesio.client.Replica;
import dev.plesio.client.bot.Bot;
import dev.plesio.client.bot.BotScript;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Runs a bot script on a {@link SimGameClient}. */
final class ScriptDriver implements Bot {
    private static final double ROAM_M = 15;
    private static final int MAX_SEARCHED_TILES = 50_000;

    /** A goal that has moved less than this does not need a new path search. */
    private static final double DRIFT_M = 0.5;

    private static final long RETRY_MS = 1_000;

    private final SimGameClient gameClient;
    private final BotScript script;
    private final SimBotContext botContext;
    private final RandomGenerator random;
    private Runnable order = this::wander;
    private WorldKey world;
    private boolean started;
    private boolean playing;
    private @Nullable Vec3 heading;
    private long retryMs;

    ScriptDriver(SimGameClient gameClient, BotScript script, SimBotContext botContext, RandomGenerator random) {
        this.gameClient = gameClient;
        this.script = script;
        this.botContext = botContext;
        this.random = random;
        this.world = client().worldKey();
        botContext.ids.add(avatar().id());
    }

    void frame() {
        if (!world.equals(client().worldKey())) {
            world = client().worldKey();
            roam();
        }
        if (!started) {
            started = true;
            playing = script.start(this);
        } else if (playing) {
            script.frame(this);
        }
        order.run();
    }

    @Override
    public Client client() {
        return gameClient.client();
    }

    @Override
    public Avatar avatar() {
        return client().avatar().orElseThrow();
    }

    @Override
    public List<Long> others() {
        return botContext.ids.stream().filter(id -> id != avatar().id()).toList();
    }

    @Override
    public void count(String counter, long amount) {
        botContext.counters.merge(counter, amount, Long::sum);
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public Optional<Replica> nearest(Class<? extends Message> kind) {
        return client().replicas().stream()
                .filter(replica -> replica.state().as(kind).isPresent())
                .min(Comparator.comparingDouble(replica -> distanceTo(replica.position())));
    }

    @Override
    public void walkTo(Vec3 goal) {
        order = () -> approach(goal, 0.01);
    }

    @Override
    public void chase(Replica target, double withinM) {
        order = () ->
                client().replica(target.id()).ifPresentOrElse(seen -> approach(seen.position(), withinM), this::wander);
    }

    @Override
    public void stand() {
        order = gameClient::stop;
    }

    @Override
    public void roam() {
        order = this::wander;
    }

    private void approach(Vec3 goal, double withinM) {
        if (distanceTo(goal) <= withinM) {
            gameClient.stop();
        } else if (client().worldTimeMs() < retryMs) {
            wander();
        } else if (!gameClient.isWalking() || heading == null || heading.groundDistanceTo(goal) > DRIFT_M) {
            heading = goal;
            if (!gameClient.startWalkingTo(goal, MAX_SEARCHED_TILES)) {
                retryMs = client().worldTimeMs() + RETRY_MS;
            }
        }
    }

    private void wander() {
        if (heading != null || !gameClient.isWalking()) {
            heading = null;
            Vec3 step = Vec3.of(random.nextDouble(-ROAM_M, ROAM_M), random.nextDouble(-ROAM_M, ROAM_M));
            gameClient.startWalkingTo(avatar().position().plus(step), (int) (4 * ROAM_M * ROAM_M));
        }
    }

    private double distanceTo(Vec3 position) {
        return avatar().position().groundDistanceTo(position);
    }
}
