package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Consent;
import dev.plesio.examples.arena.v1.Depart;
import dev.plesio.examples.arena.v1.Deposit;
import dev.plesio.examples.arena.v1.Enrol;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Guild;
import dev.plesio.examples.arena.v1.JoinGuild;
import dev.plesio.examples.arena.v1.Requisition;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.examples.arena.v1.Withdraw;
import dev.plesio.game.Answer;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.time.Duration;

/**
 * A guild is a lasting group: its members and its master outlast a restart, and its valuables are its bank. Any member may
 * give to the bank. To take from it needs the guild's consent, which only its master gets.
 */
record Guilds(Tuning tuning) {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    void define(Rules rules, Kind<Player> fighters) {
        rules.onAction(JoinGuild.class, Guilds::apply);
        rules.onAction(Deposit.class, Guilds::deposit);
        rules.onAction(Withdraw.class, Guilds::withdraw);
        fighters.onAnswer(Enrol.class, Guilds::enter).onAnswer(Requisition.class, Guilds::collect);
        rules.lasting(Guild.class);
        rules.groups(Guild.class)
                .onQuestion(Enrol.class, this::enrol)
                .onQuestion(Requisition.class, Guilds::authorise)
                .on(Depart.class, Guilds::dismiss);
    }

    // These run for a fighter.

    private static Verdict apply(Zone zone, Player player, JoinGuild join) {
        String guild = join.getName();
        if (guild.isEmpty()) {
            changeGuild(zone, player, "");
            return Verdict.accept();
        }
        if (!Names.isFit(guild)) {
            return Verdict.refuse(Names.RULE);
        }
        zone.ask(
                named(guild),
                Enrol.newBuilder().setGuild(guild).setPlayer(player.id()).build());
        return Verdict.defer(PATIENCE);
    }

    private static void enter(Zone zone, Player player, Answer<Enrol> answer) {
        if (isGranted(answer)) {
            changeGuild(zone, player, answer.question().getGuild());
            player.decide(Verdict.accept());
        } else {
            player.decide(Verdict.refuse("the guild has no room"));
        }
    }

    private static void changeGuild(Zone zone, Player player, String guild) {
        String old = guildOf(player);
        if (!old.isEmpty() && !old.equals(guild)) {
            zone.send(named(old), Depart.newBuilder().setPlayer(player.id()).build());
        }
        player.setState(player.state(Fighter.class).toBuilder().setGuild(guild).build());
    }

    private static Verdict deposit(Zone zone, Player player, Deposit deposit) {
        if (guildOf(player).isEmpty()) {
            return Verdict.refuse("you are in no guild");
        }
        return handOver("deposit", player, named(guildOf(player)), deposit.getGold(), deposit.getSword());
    }

    private static Verdict withdraw(Zone zone, Player player, Withdraw withdraw) {
        String guild = guildOf(player);
        if (guild.isEmpty()) {
            return Verdict.refuse("you are in no guild");
        }
        zone.ask(
                named(guild),
                Requisition.newBuilder()
                        .setGuild(guild)
                        .setPlayer(player.id())
                        .setGold(withdraw.getGold())
                        .setSword(withdraw.getSword())
                        .build());
        return Verdict.defer(PATIENCE);
    }

    private static void collect(Zone zone, Player player, Answer<Requisition> answer) {
        Requisition asked = answer.question();
        player.decide(
                isGranted(answer)
                        ? handOver("withdrawal", named(asked.getGuild()), player, asked.getGold(), asked.getSword())
                        : Verdict.refuse("only the master may take from the bank"));
    }

    /** Java reads a large uint32 as negative, and a client may send any. */
    private static Verdict handOver(String reason, Holder from, Holder to, int gold, long sword) {
        if (gold == 0 && sword == 0) {
            return Verdict.refuse("name some gold or a sword");
        }
        Transaction transfer = Transaction.because(reason).move(from, to, Inventory.GOLD, Integer.toUnsignedLong(gold));
        return Verdict.accept().ifCommitted(sword == 0 ? transfer : transfer.moveItem(from, to, sword));
    }

    private static boolean isGranted(Answer<?> answer) {
        return answer.reply(Consent.class).filter(Consent::getGiven).isPresent();
    }

    private static Group.Key named(String guild) {
        return Group.named(Guild.class, guild);
    }

    private static String guildOf(Player player) {
        return player.state(Fighter.class).getGuild();
    }

    // These run for a guild.

    private Consent enrol(Group guild, Enrol enrol) {
        if (guild.members().size() < tuning.getGuildSize()) {
            guild.add(enrol.getPlayer());
            keepMaster(guild);
        }
        return Consent.newBuilder()
                .setGiven(guild.members().contains(enrol.getPlayer()))
                .build();
    }

    private static Consent authorise(Group guild, Requisition asked) {
        return Consent.newBuilder()
                .setGiven(asked.getPlayer() == guild.state(Guild.class).getMaster())
                .build();
    }

    private static void dismiss(Group guild, Depart depart) {
        guild.remove(depart.getPlayer());
        keepMaster(guild);
    }

    /** The longest-standing member succeeds a master who leaves. An empty guild's bank waits for whoever joins next. */
    private static void keepMaster(Group guild) {
        if (!guild.members().contains(guild.state(Guild.class).getMaster())) {
            long heir = guild.members().stream().findFirst().orElse(0L);
            guild.setState(Guild.newBuilder().setMaster(heir).build());
        }
    }
}
