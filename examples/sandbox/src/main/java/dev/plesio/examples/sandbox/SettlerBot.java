package dev.plesio.examples.sandbox;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.client.Replica;
import dev.plesio.client.bot.Bot;
import dev.plesio.client.bot.BotScript;
import dev.plesio.examples.sandbox.v1.Alight;
import dev.plesio.examples.sandbox.v1.Board;
import dev.plesio.examples.sandbox.v1.Build;
import dev.plesio.examples.sandbox.v1.Demolish;
import dev.plesio.examples.sandbox.v1.Deposit;
import dev.plesio.examples.sandbox.v1.DropCoin;
import dev.plesio.examples.sandbox.v1.OpenChest;
import dev.plesio.examples.sandbox.v1.PickUp;
import dev.plesio.examples.sandbox.v1.ShowBoard;
import dev.plesio.protocol.terrain.Vec3;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A bot that builds around the spot where it starts, and audits what it has before each action. Its stone and its coins
 * only ever change their form, so a wall, a chest or a coin that is lost, doubled or moved fails the run.
 */
public final class SettlerBot implements BotScript {
    private static final long TURN_MS = 1_000;

    /** How many audits in a row may fail, since a view lags, and is wrong during a failover. */
    private static final int MAX_FAILED_AUDITS = 15;

    private static final int MAX_WALLS = 4;
    private static final double YARD_M = 1;
    private static final double FENCE_M = 3;

    private final Set<Vec3> wallSpots = new HashSet<>();
    private Vec3 home = Vec3.ZERO;
    private Estate.@Nullable Worth worth;
    private @Nullable Action pending;
    private long nextTurnMs;
    private int failedAudits;

    @Override
    public boolean start(Bot bot) {
        home = bot.avatar().position();
        nextTurnMs = bot.client().worldTimeMs() + 3 * TURN_MS;
        bot.stand();
        return bot.client().messages().has(Build.class);
    }

    @Override
    public void frame(Bot bot) {
        if (bot.client().worldTimeMs() < nextTurnMs || bot.client().isInterrupted() || !hasVerdict(bot)) {
            return;
        }
        nextTurnMs = bot.client().worldTimeMs() + TURN_MS;
        Estate estate = Estate.of(bot, home);
        if (bot.avatar().position().groundDistanceTo(home) > 2 * FENCE_M) {
            // A crash can put a walking player further along its way. What it left there would be outside its estate.
            noteFailedAudit(bot, "it does not get from " + bot.avatar().position() + " to its home at " + home);
            bot.walkTo(around(YARD_M, bot.random()));
        } else if (estate.chestCoins() < 0) {
            noteFailedAudit(
                    bot, "its chest does not open, from " + bot.avatar().position() + " with its home at " + home);
            // Not to one fixed spot, on which a neighbour may have built.
            bot.walkTo(around(YARD_M, bot.random()));
            send(
                    bot,
                    OpenChest.newBuilder().setChest(estate.chests().get(0).id()).build());
        } else if (audit(bot, estate)) {
            act(bot, estate);
        }
    }

    private boolean hasVerdict(Bot bot) {
        if (pending != null && pending.status() != Action.Status.PENDING) {
            String name = pending.message().getDescriptorForType().getName() + "_" + pending.status();
            bot.count(name.toLowerCase(Locale.ROOT), 1);
            if (pending.status() == Action.Status.ACCEPTED
                    && pending.message() instanceof Build build
                    && build.getThing() == Build.Thing.THING_WALL) {
                wallSpots.add(Vec3.of(build.getX(), build.getY()));
            }
            pending = null;
        }
        return pending == null;
    }

    private boolean audit(Bot bot, Estate estate) {
        if (worth == null) {
            // Until the starting goods have arrived, there is nothing to compare with.
            worth = estate.worth().stone() > 0 ? estate.worth() : null;
            return false;
        }
        if (!worth.equals(estate.worth())) {
            return noteFailedAudit(bot, "it had " + worth + ", and has " + estate.worth());
        }
        for (Vec3 spot : wallSpots) {
            if (estate.walls().stream().noneMatch(wall -> isAt(wall, spot))) {
                return noteFailedAudit(bot, "its wall at " + spot + " is gone");
            }
        }
        bot.count("audits_passed", 1);
        bot.count("audits_open", failedAudits == 0 ? 0 : -1);
        failedAudits = 0;
        return true;
    }

    private boolean noteFailedAudit(Bot bot, String finding) {
        bot.count("audits_open", failedAudits == 0 ? 1 : 0);
        if (++failedAudits > MAX_FAILED_AUDITS) {
            throw new IllegalStateException("the audit fails: " + finding);
        }
        return false;
    }

    private void act(Bot bot, Estate estate) {
        RandomGenerator random = bot.random();
        bot.walkTo(around(YARD_M, random));
        if (bot.avatar().seat().isPresent()) {
            send(bot, Alight.getDefaultInstance());
        } else if (estate.chests().isEmpty()) {
            build(bot, Build.Thing.THING_CHEST);
        } else if (estate.carts().isEmpty()) {
            build(bot, Build.Thing.THING_CART);
        } else {
            switch (random.nextInt(6)) {
                case 0, 1 -> buildOrDemolish(bot, estate.walls());
                case 2 ->
                    send(
                            bot,
                            Deposit.newBuilder()
                                    .setChest(estate.chests().get(0).id())
                                    .setCoins(random.nextInt(-2, 4))
                                    .build());
                case 3 ->
                    send(
                            bot,
                            estate.coins().size() < 2
                                    ? DropCoin.getDefaultInstance()
                                    : PickUp.newBuilder()
                                            .setCoin(estate.coins().get(0).id())
                                            .build());
                case 4 ->
                    send(
                            bot,
                            Board.newBuilder()
                                    .setCart(estate.carts().get(0).id())
                                    .setDrive(true)
                                    .build());
                default -> send(bot, ShowBoard.getDefaultInstance());
            }
        }
    }

    private void buildOrDemolish(Bot bot, List<Replica> walls) {
        if (walls.size() < MAX_WALLS) {
            build(bot, Build.Thing.THING_WALL);
        } else {
            Replica wall = walls.get(bot.random().nextInt(walls.size()));
            wallSpots.removeIf(spot -> isAt(wall, spot));
            send(bot, Demolish.newBuilder().setWall(wall.id()).build());
        }
    }

    private void build(Bot bot, Build.Thing thing) {
        Vec3 spot = around(FENCE_M, bot.random());
        send(
                bot,
                Build.newBuilder().setThing(thing).setX(spot.x()).setY(spot.y()).build());
    }

    private void send(Bot bot, Message message) {
        pending = bot.client().messages().send(message);
    }

    private Vec3 around(double radiusM, RandomGenerator random) {
        double angle = random.nextDouble(2 * Math.PI);
        return home.plus(Vec3.of(radiusM * Math.cos(angle), radiusM * Math.sin(angle)));
    }

    private static boolean isAt(Replica wall, Vec3 spot) {
        return wall.position().groundDistanceTo(spot) < 0.02;
    }
}
