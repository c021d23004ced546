package dev.plesio.examples.arena.bot;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.client.Messages;
import dev.plesio.client.bot.Bot;
import dev.plesio.examples.arena.economy.Inventory;
import dev.plesio.examples.arena.v1.Accept;
import dev.plesio.examples.arena.v1.Buy;
import dev.plesio.examples.arena.v1.Claim;
import dev.plesio.examples.arena.v1.Deposit;
import dev.plesio.examples.arena.v1.Drink;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Guild;
import dev.plesio.examples.arena.v1.JoinGuild;
import dev.plesio.examples.arena.v1.Offer;
import dev.plesio.examples.arena.v1.Sell;
import dev.plesio.examples.arena.v1.Sword;
import dev.plesio.examples.arena.v1.Ware;
import dev.plesio.examples.arena.v1.Withdraw;
import dev.plesio.protocol.message.Item;
import java.util.ArrayList;
import java.util.List;

/**
 * A bot's use of its inventory. It drinks a potion when hurt, claims the quest reward, and accepts any offer that it
 * can afford. About every ten seconds it also shops, makes an offer or uses its guild. Accepted actions are counted for
 * the report.
 */
public final class BotEconomy {
    private static final int DRINK_BELOW_HEALTH = 80;
    private static final int BOTS_PER_GUILD = 8;

    /** An action that awaits its verdict, and the counter to increment if it is accepted. */
    private record Pending(Action action, String counter) {}

    private final List<Pending> pending = new ArrayList<>();
    private long nextMs;
    private int killsAtLastClaim;

    public void start(Bot bot) {
        Messages messages = bot.client().messages();
        messages.on(Offer.class, (offer, from) -> {
            if (offer.getPrice() <= bot.holdings().count(Inventory.GOLD)) {
                countIfAccepted(
                        messages.sendTo(
                                from.sender(),
                                Accept.newBuilder().setOffer(offer).build()),
                        "trades");
            }
        });
        scheduleNext(bot);
    }

    public void countIfAccepted(Action action, String counter) {
        pending.add(new Pending(action, counter));
    }

    public void update(Bot bot, Fighter self) {
        countVerdicts(bot);
        if (!pending.isEmpty() || self.getHealth() == 0) {
            return;
        }
        if (self.getHealth() < DRINK_BELOW_HEALTH && bot.holdings().count(Inventory.POTIONS) > 0) {
            send(bot, Drink.getDefaultInstance(), "potions_drunk");
        } else if (!self.getQuestDone() && self.getKills() > killsAtLastClaim) {
            killsAtLastClaim = self.getKills();
            send(bot, Claim.getDefaultInstance(), "quests_done");
        } else if (bot.client().worldTimeMs() >= nextMs) {
            scheduleNext(bot);
            switch (bot.random().nextInt(3)) {
                case 0 -> shop(bot);
                case 1 -> offer(bot);
                default -> useGuild(bot, self);
            }
        }
    }

    private void countVerdicts(Bot bot) {
        for (Pending each : pending) {
            if (each.action.status() == Action.Status.ACCEPTED) {
                bot.count(each.counter, 1);
            }
        }
        pending.removeIf(each -> each.action.status() != Action.Status.PENDING);
    }

    private void shop(Bot bot) {
        List<Item> swords = bot.holdings().items(Sword.class);
        if (swords.size() > 1) {
            send(bot, Sell.newBuilder().setSword(anyOf(swords, bot).id()).build(), "shop_sales");
        } else {
            Ware ware = bot.random().nextBoolean() ? Ware.WARE_SWORD : Ware.WARE_POTION;
            send(bot, Buy.newBuilder().setWare(ware).build(), "shop_purchases");
        }
    }

    /** Picks any other bot as the buyer, so that most trades cross zones and many cross nodes. */
    private void offer(Bot bot) {
        List<Item> swords = bot.holdings().items(Sword.class);
        Offer.Builder offer = swords.isEmpty()
                ? Offer.newBuilder().setPotions(1).setPrice(8)
                : Offer.newBuilder().setSword(anyOf(swords, bot).id()).setPrice(30);
        if (!bot.others().isEmpty()) {
            countIfAccepted(bot.client().messages().sendTo(anyOf(bot.others(), bot), offer.build()), "offers");
        }
    }

    private void useGuild(Bot bot, Fighter self) {
        int gold = bot.random().nextInt(1, 10);
        if (self.getGuild().isEmpty()) {
            String guild = "guild " + bot.random().nextInt(1 + bot.others().size() / BOTS_PER_GUILD);
            send(bot, JoinGuild.newBuilder().setName(guild).build(), "guild_joins");
        } else if (mayWithdraw(bot, gold)) {
            send(bot, Withdraw.newBuilder().setGold(gold).build(), "guild_withdrawals");
        } else {
            send(bot, Deposit.newBuilder().setGold(gold).build(), "guild_deposits");
        }
    }

    /** A member's client has a replica of its guild's state and bank, so it can check before asking. */
    private static boolean mayWithdraw(Bot bot, int gold) {
        return bot.client().lists().groups().stream()
                .filter(group -> group.holdings().count(Inventory.GOLD) >= gold)
                .flatMap(group -> group.state().as(Guild.class).stream())
                .anyMatch(guild -> guild.getMaster() == bot.avatar().id());
    }

    private void send(Bot bot, Message message, String counter) {
        countIfAccepted(bot.client().messages().send(message), counter);
    }

    private void scheduleNext(Bot bot) {
        nextMs = bot.client().worldTimeMs() + bot.random().nextInt(2_000, 18_000);
    }

    private static <T> T anyOf(List<T> choices, Bot bot) {
        return choices.get(bot.random().nextInt(choices.size()));
    }
}
