package dev.plesio.examples.arena.social;

import dev.plesio.examples.arena.v1.Admit;
import dev.plesio.examples.arena.v1.Depart;
import dev.plesio.examples.arena.v1.Expire;
import dev.plesio.examples.arena.v1.Kill;
import dev.plesio.examples.arena.v1.Party;
import dev.plesio.examples.arena.v1.Renew;
import dev.plesio.examples.arena.v1.Roster;
import dev.plesio.examples.arena.v1.Speak;
import dev.plesio.examples.arena.v1.Tuning;
import dev.plesio.game.Group;
import dev.plesio.game.Rules;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The party rules that run for the group. Only the group admits members, so a party never exceeds its size. A member
 * who stops renewing is removed. A party survives a node crash through its checkpoint. Renewals make up for the last
 * second that this can lose, and for a crash that leaves no checkpoint.
 */
public record PartyGroups(Tuning tuning) {
    private static final Duration EXPIRE_EVERY = Parties.RENEW_EVERY.multipliedBy(4);

    public void define(Rules rules) {
        rules.groups(Party.class)
                .onQuestion(Admit.class, (party, admit) -> admit(party, admit.getPlayer()))
                .onQuestion(Speak.class, (party, speak) -> admit(party, speak.getPlayer()))
                .on(Renew.class, this::renew)
                .on(Depart.class, (party, depart) -> removeMembers(party, List.of(depart.getPlayer())))
                .on(Expire.class, PartyGroups::expire)
                .on(Kill.class, PartyGroups::countKill);
    }

    private Roster admit(Group party, long player) {
        if (!party.members().contains(player) && party.members().size() < tuning.getPartySize()) {
            if (party.members().isEmpty()) {
                party.after(EXPIRE_EVERY, Expire.getDefaultInstance());
            }
            party.add(player);
            tellMembers(party);
        }
        Party state = party.state(Party.class);
        if (party.members().contains(player) && !state.getRenewedList().contains(player)) {
            party.setState(state.toBuilder().addRenewed(player).build());
        }
        return rosterOf(party);
    }

    /** Sends the member list only to a fighter whose own copy is out of date. */
    private void renew(Group party, Renew renew) {
        Roster roster = admit(party, renew.getPlayer());
        Set<Long> reported = new HashSet<>(renew.getOthersList());
        reported.add(renew.getPlayer());
        if (!reported.equals(Set.copyOf(roster.getMembersList()))) {
            party.send(renew.getPlayer(), roster);
        }
    }

    private static void expire(Group party, Expire expire) {
        Party state = party.state(Party.class);
        party.setState(state.toBuilder().clearRenewed().build());
        party.after(EXPIRE_EVERY, expire);
        List<Long> silent = party.members().stream()
                .filter(member -> !state.getRenewedList().contains(member))
                .toList();
        if (!silent.isEmpty()) {
            removeMembers(party, silent);
        }
    }

    private static void removeMembers(Group party, List<Long> members) {
        members.forEach(party::remove);
        tellMembers(party);
        if (party.members().isEmpty()) {
            // Without members, state or timers, a group ends.
            party.setState(Party.getDefaultInstance());
            party.cancel(Expire.class);
        }
    }

    private static void countKill(Group party, Kill kill) {
        Party state = party.state(Party.class);
        if (!party.members().isEmpty()) {
            party.setState(state.toBuilder().setKills(state.getKills() + 1).build());
        }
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
