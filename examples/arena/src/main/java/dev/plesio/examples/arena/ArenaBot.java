package dev.plesio.examples.arena;

import com.google.protobuf.Message;
import dev.plesio.client.Messages;
import dev.plesio.client.Replica;
import dev.plesio.client.bot.Bot;
import dev.plesio.client.bot.BotScript;
import dev.plesio.examples.arena.bot.BotChat;
import dev.plesio.examples.arena.bot.BotEconomy;
import dev.plesio.examples.arena.combat.Bolts;
import dev.plesio.examples.arena.combat.Melee;
import dev.plesio.examples.arena.common.Points;
import dev.plesio.examples.arena.economy.Pickups;
import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Choice;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Grab;
import dev.plesio.examples.arena.v1.Lever;
import dev.plesio.examples.arena.v1.Loot;
import dev.plesio.examples.arena.v1.Portal;
import dev.plesio.examples.arena.v1.Pull;
import dev.plesio.examples.arena.v1.Strike;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.examples.arena.world.Doors;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Optional;

/**
 * The bot script. In order of priority, a bot picks up loot, hunts, travels to a portal, or roams. It chats and trades
 * meanwhile.
 */
public final class ArenaBot implements BotScript {
    private static final long DECIDE_EVERY_MS = 300;
    private static final long CRYPT_EVERY_MS = 120_000;
    private static final double NOTICE_M = 25;
    private static final List<String> NAMES = List.of("Aldric", "Brenna", "Corwin", "Dagny", "Edric", "Freya", "Gorm");

    private final BotChat chat = new BotChat();
    private final BotEconomy economy = new BotEconomy();
    private long nextDecisionMs;
    private long nextAttackMs;
    private long nextCryptMs;

    /** Derives the character's name from the account, so that a returning bot finds the same character. */
    @Override
    public Optional<Message> loginPayload(String account) {
        String name = NAMES.get(Math.floorMod(account.hashCode(), NAMES.size()));
        return Optional.of(Choice.newBuilder().setCharacter(name).build());
    }

    @Override
    public boolean start(Bot bot) {
        Messages messages = bot.client().messages();
        if (!messages.has(Cast.class)) {
            return false;
        }
        bot.count(selfOf(bot).getVisits() > 1 ? "characters_returned" : "characters_made", 1);
        economy.start(bot);
        BotChat.confirmWhispers(messages);
        messages.predict(Cast.class, Fighter.class, Bolts::pay);
        nextCryptMs = bot.client().worldTimeMs() + bot.random().nextLong(CRYPT_EVERY_MS);
        return true;
    }

    @Override
    public void frame(Bot bot) {
        long nowMs = bot.client().worldTimeMs();
        if (nowMs < nextDecisionMs) {
            return;
        }
        nextDecisionMs = nowMs + DECIDE_EVERY_MS;
        Fighter self = selfOf(bot);
        chat.update(bot, self);
        economy.update(bot, self);
        if (isInCrypt(bot)) {
            nextCryptMs = nowMs + CRYPT_EVERY_MS;
        }
        if (self.getHealth() == 0) {
            bot.stand();
        } else if (!pickUp(bot) && !hunt(bot, self) && !travel(bot, self)) {
            bot.roam();
        }
    }

    private boolean pickUp(Bot bot) {
        Optional<Replica> loot = bot.nearest(Loot.class).filter(seen -> distance(bot, seen) < NOTICE_M);
        loot.ifPresent(seen -> {
            bot.chase(seen, 1);
            if (distance(bot, seen) < Pickups.REACH_M) {
                Grab grab = Grab.newBuilder().setLoot(seen.id()).build();
                economy.countIfAccepted(bot.client().messages().send(grab), "loot_taken");
            }
        });
        return loot.isPresent();
    }

    private boolean hunt(Bot bot, Fighter self) {
        Optional<Replica> wolf =
                bot.nearest(Wolf.class).filter(seen -> distance(bot, seen) < NOTICE_M && isInSight(bot, seen));
        wolf.ifPresent(seen -> {
            bot.chase(seen, Melee.REACH_M - 1);
            if (bot.client().worldTimeMs() >= nextAttackMs) {
                attack(bot, self, seen);
            }
        });
        return wolf.isPresent();
    }

    private void attack(Bot bot, Fighter self, Replica wolf) {
        Messages messages = bot.client().messages();
        Vec3 here = bot.avatar().position();
        if (distance(bot, wolf) < Melee.REACH_M) {
            messages.sendAimed(Strike.newBuilder().setTarget(wolf.id()).build(), wolf);
        } else if (distance(bot, wolf) < Bolts.RANGE_M / 2 && self.getMana() >= Bolts.MANA) {
            messages.send(Cast.newBuilder()
                    .setHeading((float) Points.heading(here, wolf.position()))
                    .build());
        } else {
            return;
        }
        nextAttackMs = bot.client().worldTimeMs() + 2 * Melee.COOLDOWN_MS;
    }

    /** Heads for the crypt once the bot has a party, and then for the crypt's exit. */
    private boolean travel(Bot bot, Fighter self) {
        if (!isInCrypt(bot) && (self.getParty().isEmpty() || bot.client().worldTimeMs() < nextCryptMs)) {
            return false;
        }
        Optional<Replica> portal = bot.nearest(Portal.class);
        Optional<Replica> lever = bot.nearest(Lever.class)
                .filter(seen -> !seen.state().as(Lever.class).orElseThrow().getPulled());
        if (lever.isPresent() && portal.filter(seen -> isInSight(bot, seen)).isEmpty()) {
            bot.chase(lever.get(), 1);
            if (distance(bot, lever.get()) < Doors.REACH_M) {
                bot.client().messages().send(Pull.getDefaultInstance());
            }
        } else {
            portal.ifPresent(seen -> bot.walkTo(seen.position()));
        }
        return lever.isPresent() || portal.isPresent();
    }

    private static Fighter selfOf(Bot bot) {
        return bot.avatar().state().as(Fighter.class).orElseThrow();
    }

    private static boolean isInCrypt(Bot bot) {
        return bot.client().worldKey().isInstance();
    }

    private static boolean isInSight(Bot bot, Replica other) {
        Terrain terrain = bot.client().world().orElseThrow().terrain();
        return terrain.isClear(bot.avatar().position(), other.position());
    }

    private static double distance(Bot bot, Replica other) {
        return bot.avatar().position().groundDistanceTo(other.position());
    }
}
