package dev.plesio.examples.arena.social;

import dev.plesio.examples.arena.economy.Inventory;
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
 * Guilds. A guild is a persistent group, and its inventory is its bank. Any member may deposit. A withdrawal first asks
 * the group, which allows it only for the guild master.
 */
public record Guilds(Tuning tuning) {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(5);

    public void define(Rules rules, Kind<Player> fighters) {
        rules.onAction(JoinGuild.class, Guilds::requestJoin);
        rules.onAction(Deposit.class, Guilds::deposit);
        rules.onAction(Withdraw.class, Guilds::withdraw);
        fighters.onAnswer(Enrol.class, Guilds::finishJoin).onAnswer(Requisition.class, Guilds::finishWithdrawal);
        rules.lasting(Guild.class);
        rules.groups(Guild.class)
                .onQuestion(Enrol.class, this::addMember)
                .onQuestion(Requisition.class, Guilds::authoriseWithdrawal)
                .on(Depart.class, Guilds::removeMember);
    }

    // Rules that run for a fighter.

    private static Verdict requestJoin(Zone zone, Player player, JoinGuild join) {
        String guild = join.getName();
        if (guild.isEmpty()) {
            changeGuild(zone, player, "");
            return Verdict.accept();
        }
        if (!GroupNames.isValid(guild)) {
            return Verdict.refuse(GroupNames.REQUIREMENTS);
        }
        zone.ask(
                named(guild),
                Enrol.newBuilder().setGuild(guild).setPlayer(player.id()).build());
        return Verdict.defer(ANSWER_TIMEOUT);
    }

    private static void finishJoin(Zone zone, Player player, Answer<Enrol> answer) {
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
        return transfer("deposit", player, named(guildOf(player)), deposit.getGold(), deposit.getSword());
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
        return Verdict.defer(ANSWER_TIMEOUT);
    }

    private static void finishWithdrawal(Zone zone, Player player, Answer<Requisition> answer) {
        Requisition asked = answer.question();
        player.decide(
                isGranted(answer)
                        ? transfer("withdrawal", named(asked.getGuild()), player, asked.getGold(), asked.getSword())
                        : Verdict.refuse("only the master may take from the bank"));
    }

    /** The gold is a uint32 from a client, so it may be negative as a Java int. */
    private static Verdict transfer(String reason, Holder from, Holder to, int gold, long sword) {
        if (gold == 0 && sword == 0) {
            return Verdict.refuse("name some gold or a sword");
        }
        Transaction goldTransfer =
                Transaction.because(reason).move(from, to, Inventory.GOLD, Integer.toUnsignedLong(gold));
        return Verdict.accept().ifCommitted(sword == 0 ? goldTransfer : goldTransfer.moveItem(from, to, sword));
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

    // Rules that run for the guild.

    private Consent addMember(Group guild, Enrol request) {
        if (guild.members().size() < tuning.getGuildSize()) {
            guild.add(request.getPlayer());
            ensureMaster(guild);
        }
        return Consent.newBuilder()
                .setGiven(guild.members().contains(request.getPlayer()))
                .build();
    }

    private static Consent authoriseWithdrawal(Group guild, Requisition asked) {
        return Consent.newBuilder()
                .setGiven(asked.getPlayer() == guild.state(Guild.class).getMaster())
                .build();
    }

    private static void removeMember(Group guild, Depart depart) {
        guild.remove(depart.getPlayer());
        ensureMaster(guild);
    }

    /**
     * If the master has left, promotes the longest-standing member. An empty guild keeps its bank for the next to join.
     */
    private static void ensureMaster(Group guild) {
        if (!guild.members().contains(guild.state(Guild.class).getMaster())) {
            long successor = guild.members().stream().findFirst().orElse(0L);
            guild.setState(Guild.newBuilder().setMaster(successor).build());
        }
    }
}
