package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Admit;
import dev.plesio.examples.arena.v1.Depart;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Kill;
import dev.plesio.examples.arena.v1.Party;
import dev.plesio.examples.arena.v1.Roster;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Answer;
import dev.plesio.game.Group;
import dev.plesio.game.Kind;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import java.time.Duration;

/**
 * A party is a group: it has state and rules, and is in no zone. It alone knows who is in it, so it never grows too
 * large. Its members share a channel, and follow each other to see where the others are.
 */
record Parties(Tuning tuning) {
    void define(Rules rules, Kind<Player> fighters) {
        rules.onAction(JoinParty.class, Parties::apply);
        rules.onLeave(Parties::leave);
        fighters.onAnswer(Admit.class, Parties::enter).on(Roster.class, Parties::followMembers);
        rules.groups(Party.class)
                .onQuestion(Admit.class, this::admit)
                .on(Depart.class, Parties::dismiss)
                .on(Kill.class, Parties::count);
    }

    static Group.Key named(String party) {
        return Group.named(Party.class, party);
    }

    static String channelOf(String party) {
        return "party/" + party;
    }

    // These run for a fighter.

    private static Verdict apply(Zone zone, Player player, JoinParty join) {
        String party = join.getName();
        if (party.isEmpty()) {
            leave(zone, player);
            return Verdict.accept();
        }
        if (!Names.isFit(party)) {
            return Verdict.refuse(Names.RULE);
        }
        zone.ask(named(party), Admit.newBuilder().setPlayer(player.id()).build());
        return Verdict.defer(Duration.ofSeconds(5));
    }

    private static void enter(Zone zone, Player player, Answer<Admit> answer) {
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

    private static void followMembers(Zone zone, Player player, Roster roster) {
        if (roster.getParty().equals(partyOf(player))) {
            player.following().forEach(player::unfollow);
            roster.getMembersList().stream().filter(id -> id != player.id()).forEach(player::follow);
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

    private static String partyOf(Player player) {
        return player.state(Fighter.class).getParty();
    }

    private static void setParty(Player player, String party) {
        player.setState(player.state(Fighter.class).toBuilder().setParty(party).build());
    }

    // These run for a party.

    private Roster admit(Group party, Admit admit) {
        if (party.members().size() < tuning.getPartySize()) {
            party.add(admit.getPlayer());
            tellMembers(party);
        }
        return rosterOf(party);
    }

    private static void dismiss(Group party, Depart depart) {
        party.remove(depart.getPlayer());
        tellMembers(party);
        if (party.members().isEmpty()) {
            // With neither members nor state, a group ends.
            party.setState(Party.getDefaultInstance());
        }
    }

    private static void count(Group party, Kill kill) {
        party.setState(Party.newBuilder()
                .setKills(party.state(Party.class).getKills() + 1)
                .build());
    }

    private static void tellMembers(Group party) {
        party.members().forEach(member -> party.send(member, rosterOf(party)));
    }

    private static Roster rosterOf(Group party) {
        return Roster.newBuilder()
                .setParty(party.name())
                .addAllMembers(party.members())
                .build();
    }
}
