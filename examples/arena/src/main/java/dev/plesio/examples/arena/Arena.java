package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Follow;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.PartyChat;
import dev.plesio.examples.arena.v1.Rest;
import dev.plesio.examples.arena.v1.Say;
import dev.plesio.game.Game;
import dev.plesio.game.Rules;

/** Fighters cast spells, talk, and form parties. */
public final class Arena implements Game {
    @Override
    public void define(Rules rules) {
        rules.players(Fighter.class);
        rules.onJoin((zone, player) -> {
            if (player.state(Fighter.class).getName().isEmpty()) {
                player.setState(Fighter.newBuilder()
                        .setName(player.name())
                        .setMana(Magic.FULL_MANA)
                        .build());
            }
        });

        rules.onAction(Cast.class, Magic::cast);
        rules.onAction(Rest.class, Magic::rest);

        rules.onAction(Say.class, Talk::say);
        rules.onRelay(PartyChat.class, Talk::partyChat);

        rules.onAction(JoinParty.class, Parties::join);
        rules.onAction(Follow.class, Parties::follow);
    }
}
