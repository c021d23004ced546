package dev.plesio.examples.arena;

import dev.plesio.examples.arena.combat.Bolts;
import dev.plesio.examples.arena.combat.CombatMetrics;
import dev.plesio.examples.arena.combat.Dens;
import dev.plesio.examples.arena.combat.Fighters;
import dev.plesio.examples.arena.combat.Melee;
import dev.plesio.examples.arena.combat.Wolves;
import dev.plesio.examples.arena.economy.Grants;
import dev.plesio.examples.arena.economy.Inventory;
import dev.plesio.examples.arena.economy.Pickups;
import dev.plesio.examples.arena.economy.Quest;
import dev.plesio.examples.arena.economy.Shop;
import dev.plesio.examples.arena.economy.Trades;
import dev.plesio.examples.arena.social.Chat;
import dev.plesio.examples.arena.social.Guilds;
import dev.plesio.examples.arena.social.Parties;
import dev.plesio.examples.arena.social.PartyGroups;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.GetInfo;
import dev.plesio.examples.arena.v1.Info;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.examples.arena.world.Doors;
import dev.plesio.examples.arena.world.Portals;
import dev.plesio.game.Game;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;

/** The arena game: players fight wolves, trade, and form parties and guilds. Each feature has its own class. */
public final class Arena implements Game {
    private static final Tuning DEFAULTS = Tuning.newBuilder()
            .setFighterHealth(100)
            .setReviveSeconds(3)
            .setStrikeDamage(20)
            .setBoltDamage(25)
            .setFizzleChance(0.15)
            .setWolfHealth(60)
            .setWolfDamage(10)
            .setWolfSpeed(5.5)
            .setWolfRespawnSeconds(10)
            .setDoorOpenSeconds(6)
            .setPartySize(4)
            .setMaxCharacters(3)
            .setStartingGold(100)
            .setPotionPrice(10)
            .setSwordPrice(40)
            .setQuestKills(3)
            .setQuestGold(50)
            .setGuildSize(20)
            .build();

    @Override
    public void define(Rules rules) {
        Tuning tuning = rules.settings(DEFAULTS);
        rules.map("crypt", "dev/plesio/examples/arena/crypt.tmx");
        rules.queryRange(Wolves.CHASE_M);

        CombatMetrics metrics = CombatMetrics.declare(rules.metrics());
        Kind<Player> fighters = rules.players(Fighter.class);
        new CharacterSelection(tuning).define(rules);
        new Fighters(tuning, metrics).define(rules, fighters);
        new Melee(tuning).define(rules);
        new Bolts(tuning).define(rules);
        new Wolves(tuning, metrics).define(rules);
        new Dens(tuning).define(rules);
        new Doors(tuning).define(rules);
        new PartyGroups(tuning).define(rules);
        Parties.define(rules, fighters);
        new Inventory(tuning).define(rules, fighters);
        new Shop(tuning).define(rules);
        new Quest(tuning).define(rules);
        new Guilds(tuning).define(rules, fighters);
        Trades.define(rules, fighters);
        Pickups.define(rules, fighters);
        Portals.define(rules, fighters);
        Chat.define(rules, fighters);
        Grants.define(rules);

        Verdict info = Verdict.accept().withReply(infoOf(tuning));
        rules.onAction(GetInfo.class, (zone, player, request) -> info);
    }

    private static Info infoOf(Tuning tuning) {
        return Info.newBuilder()
                .setFighterHealth(tuning.getFighterHealth())
                .setPotionPrice(tuning.getPotionPrice())
                .setShopSword(new Shop(tuning).sword())
                .setQuestKills(tuning.getQuestKills())
                .setQuestGold(tuning.getQuestGold())
                .setQuestSword(Quest.WOLFSBANE)
                .build();
    }
}
