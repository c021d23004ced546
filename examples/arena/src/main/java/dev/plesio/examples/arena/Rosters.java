package dev.plesio.examples.arena;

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
 * A party is a group: it has state and rules, and is in no zone. It alone decides who is in it, so it never grows too
 * large. Renewals fill it again if it was lost with its node, and their absence frees the place of a fighter who was.
 */
record Rosters(Tuning tuning) {
    private static final Duration EXPIRE_EVERY = Parties.RENEW_EVERY.multipliedBy(4);

    void define(Rules rules) {
        rules.groups(Party.class)
                .onQuestion(Admit.class, (party, admit) -> admit(party, admit.getPlayer()))
                .onQuestion(Speak.class, (party, speak) -> admit(party, speak.getPlayer()))
                .on(Renew.class, this::renew)
                .on(Depart.class, (party, depart) -> dismiss(party, List.of(depart.getPlayer())))
                .on(Expire.class, Rosters::expire)
                .on(Kill.class, Rosters::count);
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

    /** Only a fighter who has it wrong is sent the roster. */
    private void renew(Group party, Renew renew) {
        Roster roster = admit(party, renew.getPlayer());
        Set<Long> believed = new HashSet<>(renew.getOthersList());
        believed.add(renew.getPlayer());
        if (!believed.equals(Set.copyOf(roster.getMembersList()))) {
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
            dismiss(party, silent);
        }
    }

    private static void dismiss(Group party, List<Long> members) {
        members.forEach(party::remove);
        tellMembers(party);
        if (party.members().isEmpty()) {
            // Without members, state or timers, a group ends.
            party.setState(Party.getDefaultInstance());
            party.cancel(Expire.class);
        }
    }

    private static void count(Group party, Kill kill) {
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
