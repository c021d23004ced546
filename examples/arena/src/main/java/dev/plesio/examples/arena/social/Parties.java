package dev.plesio.examples.arena.social;

import dev.plesio.examples.arena.v1.Admit;
import dev.plesio.examples.arena.v1.Depart;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Party;
import dev.plesio.examples.arena.v1.Renew;
import dev.plesio.examples.arena.v1.Roster;
import dev.plesio.game.Answer;
import dev.plesio.game.Group;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.time.Duration;
import java.util.List;

/**
 * The party rules that run for a player. Members share a chat channel, and follow each other to see their positions.
 * The party itself is a group, in {@link PartyGroups}. Members renew their membership regularly, so that it can remove
 * those who have gone.
 */
public final class Parties {
    public static final Duration RENEW_EVERY = Duration.ofSeconds(5);

    private Parties() {}

    public static void define(Rules rules, Kind<Player> fighters) {
        rules.onAction(JoinParty.class, Parties::requestJoin);
        rules.onLeave(Parties::leave);
        fighters.every(RENEW_EVERY, Parties::renew)
                .onAnswer(Admit.class, Parties::finishJoin)
                .on(Roster.class, Parties::followMembers);
    }

    public static Group.Key named(String party) {
        return Group.named(Party.class, party);
    }

    public static String channelOf(String party) {
        return "party/" + party;
    }

    private static Verdict requestJoin(Zone zone, Player player, JoinParty join) {
        String party = join.getName();
        if (party.isEmpty()) {
            leave(zone, player);
            return Verdict.accept();
        }
        if (!GroupNames.isValid(party)) {
            return Verdict.refuse(GroupNames.REQUIREMENTS);
        }
        zone.ask(named(party), Admit.newBuilder().setPlayer(player.id()).build());
        return Verdict.defer(Duration.ofSeconds(5));
    }

    private static void finishJoin(Zone zone, Player player, Answer<Admit> answer) {
        Roster roster = answer.reply(Roster.class).orElse(Roster.getDefaultInstance());
        if (!roster.getMembersList().contains(player.id())) {
            player.decide(Verdict.refuse("the party has no room"));
            return;
        }
        if (!roster.getParty().equals(partyOf(player))) {
            leave(zone, player);
            setParty(player, roster.getParty());
            player.join(channelOf(roster.getParty()));
            followMembers(zone, player, roster);
        }
        player.decide(Verdict.accept());
    }

    private static void renew(Zone zone, Player player) {
        if (!partyOf(player).isEmpty()) {
            zone.send(
                    named(partyOf(player)),
                    Renew.newBuilder()
                            .setPlayer(player.id())
                            .addAllOthers(player.following())
                            .build());
        }
    }

    /** Makes the remote list match the party. A fighter leaves if the party was rebuilt and filled up without it. */
    static void followMembers(Zone zone, Player player, Roster roster) {
        if (!roster.getParty().equals(partyOf(player))) {
            return;
        }
        List<Long> members = roster.getMembersList();
        if (members.contains(player.id())) {
            player.following().stream().filter(id -> !members.contains(id)).forEach(player::unfollow);
            members.stream().filter(id -> id != player.id()).forEach(player::follow);
        } else {
            leave(zone, player);
        }
    }

    private static void leave(Zone zone, Player player) {
        String party = partyOf(player);
        if (!party.isEmpty()) {
            zone.send(named(party), Depart.newBuilder().setPlayer(player.id()).build());
            setParty(player, "");
            player.leave(channelOf(party));
            player.following().forEach(player::unfollow);
        }
    }

    static String partyOf(Player player) {
        return player.state(Fighter.class).getParty();
    }

    private static void setParty(Player player, String party) {
        player.setState(player.state(Fighter.class).toBuilder().setParty(party).build());
    }
}
