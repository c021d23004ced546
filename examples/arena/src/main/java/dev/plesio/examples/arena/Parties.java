package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Follow;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Joined;
import dev.plesio.game.Player;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;

/** A party is a channel on its members' global lists. They follow each other, to see where the others are. */
final class Parties {
    static final int MAX_FOLLOWED = 5;

    private static final int MAX_NAME_CHARACTERS = 32;

    private Parties() {}

    static String channelOf(String party) {
        return "party/" + party;
    }

    static Verdict join(Zone zone, Player player, JoinParty join) {
        if (join.getName().length() > MAX_NAME_CHARACTERS) {
            return Verdict.refuse("a party's name has at most " + MAX_NAME_CHARACTERS + " characters");
        }
        Fighter fighter = player.state(Fighter.class);
        player.leave(channelOf(fighter.getParty()));
        player.following().forEach(player::unfollow);
        player.setState(fighter.toBuilder().setParty(join.getName()).build());
        if (!join.getName().isEmpty()) {
            player.join(channelOf(join.getName()));
            zone.publish(
                    channelOf(join.getName()),
                    Joined.newBuilder().setPlayer(player.id()).build());
        }
        return Verdict.accept();
    }

    static Verdict follow(Zone zone, Player player, Follow follow) {
        if (follow.getStop()) {
            player.unfollow(follow.getPlayer());
            return Verdict.accept();
        }
        if (follow.getPlayer() == 0 || follow.getPlayer() == player.id()) {
            return Verdict.refuse("follow someone else");
        }
        if (player.following().size() >= MAX_FOLLOWED && !player.following().contains(follow.getPlayer())) {
            return Verdict.refuse("a fighter follows at most " + MAX_FOLLOWED + " others");
        }
        player.follow(follow.getPlayer());
        return Verdict.accept();
    }
}
