package dev.plesio.testkit.sim;

import com.google.protobuf.Message;
import dev.plesio.game.Game;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.testkit.fair.Ask;
import dev.plesio.testkit.fair.Become;
import dev.plesio.testkit.fair.Enlist;
import dev.plesio.testkit.fair.Murmur;
import dev.plesio.testkit.fair.Note;
import dev.plesio.testkit.fair.Poster;
import dev.plesio.testkit.fair.Shout;
import dev.plesio.testkit.fair.Toss;
import dev.plesio.testkit.fair.Visitor;
import dev.plesio.testkit.fair.Wave;
import java.util.List;

/** The game that these tests play. Its messages are in {@code fair.proto}. */
final class Fair {
    static final int FIRST_COINS = 100;
    static final String TOO_FEW_COINS = "too few coins";

    static final Setup SETUP = Setup.DEFAULT.playing(Fair::define);

    private Fair() {}

    /** The game with some more rules. */
    static Setup with(Game more) {
        return Setup.DEFAULT.playing(rules -> {
            define(rules);
            more.define(rules);
        });
    }

    /** What an accepted toss does, for the rule and for a client that predicts it. */
    static Visitor afterToss(Visitor visitor, Toss toss) {
        return visitor.toBuilder()
                .setCoins(Math.max(0, visitor.getCoins() - toss.getCoins()))
                .setTossed(visitor.getTossed() + toss.getCoins())
                .build();
    }

    /** A message as a {@link Forger} sends it. */
    static Wire.Send.Builder raw(Message message) {
        return Wire.Send.newBuilder()
                .setRoute(message.getDescriptorForType()
                        .getOptions()
                        .getExtension(Options.route)
                        .getId())
                .setPayload(message.toByteString());
    }

    private static void define(Rules rules) {
        rules.players(Visitor.class);
        List.of(Wave.class, Murmur.class, Shout.class, Note.class, Poster.class, Ask.class)
                .forEach(rules::openToClients);
        rules.onJoin((zone, player) -> player.setState(
                player.state(Visitor.class).toBuilder().setCoins(FIRST_COINS).build()));
        rules.onAction(Toss.class, Fair::toss);
        rules.onAction(Enlist.class, Fair::enlist);
        rules.onAction(Become.class, (zone, player, become) -> {
            player.setState(become.getVisitor());
            return Verdict.accept();
        });
    }

    private static Verdict toss(Zone zone, Player player, Toss toss) {
        Visitor visitor = player.state(Visitor.class);
        if (Integer.compareUnsigned(toss.getCoins(), visitor.getCoins()) > 0) {
            return Verdict.refuse(TOO_FEW_COINS);
        }
        player.setState(afterToss(visitor, toss));
        return Verdict.accept();
    }

    private static Verdict enlist(Zone zone, Player player, Enlist enlist) {
        enlist.getUnfollowList().forEach(player::unfollow);
        enlist.getFollowList().forEach(player::follow);
        enlist.getLeaveList().forEach(player::leave);
        enlist.getJoinList().forEach(player::join);
        return Verdict.accept();
    }
}
